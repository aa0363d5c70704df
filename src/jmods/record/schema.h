/* The tables of jmod_resources. Every later release must read them: see jmod_resources(5). */
#pragma once

#include "base/sql.h"

#define RECORD_TABLES                                                               \
	"CREATE TABLE module(id INTEGER PRIMARY KEY, name TEXT NOT NULL,"           \
	" image_digest BLOB NOT NULL, jmod_digest BLOB, original INTEGER NOT NULL," \
	" pack INTEGER, start INTEGER, size INTEGER, jmod_size INTEGER NOT NULL);"  \
	"CREATE TABLE entry(id INTEGER PRIMARY KEY, module INTEGER NOT NULL,"       \
	" name TEXT NOT NULL, path TEXT, digest BLOB, base_digest BLOB,"            \
	" pack INTEGER, start INTEGER, size INTEGER, frame BLOB);"                  \
	"CREATE TABLE pack(id INTEGER PRIMARY KEY, frame BLOB NOT NULL);"

/* Only a record that leaves something out has it. A reader that ignores it rebuilds the same. */
#define OMISSION_TABLE \
	"CREATE TABLE omission(module INTEGER NOT NULL, name TEXT NOT NULL, size INTEGER NOT NULL)"

enum {
	RECORD_APPLICATION_ID = 0x4a4d4f44 /* JMOD */
};

/* A record with no pieces is written in this one, which every release reads. */
static const struct sql_format record_format_1 = { "a jmod record", RECORD_APPLICATION_ID, 1,
						   RECORD_TABLES };

static const struct sql_format record_format_2 = {
	"a jmod record",
	RECORD_APPLICATION_ID,
	2,
	RECORD_TABLES "CREATE TABLE piece(entry INTEGER NOT NULL, number INTEGER NOT NULL,"
		      " frame BLOB NOT NULL, PRIMARY KEY(entry, number));",
};
