/* The tables of jmod_resources. Every later release must read them: see jmod_resources(5). */
#pragma once

#include "base/sql.h"

static const struct sql_format record_format = {
	.name = "a jmod record",
	.application_id = 0x4a4d4f44, /* JMOD */
	.version = 1,
	.schema = "CREATE TABLE module(id INTEGER PRIMARY KEY, name TEXT NOT NULL,"
		  " image_digest BLOB NOT NULL, jmod_digest BLOB, original INTEGER NOT NULL,"
		  " pack INTEGER, start INTEGER, size INTEGER, jmod_size INTEGER NOT NULL);"
		  "CREATE TABLE entry(id INTEGER PRIMARY KEY, module INTEGER NOT NULL,"
		  " name TEXT NOT NULL, path TEXT, digest BLOB, base_digest BLOB,"
		  " pack INTEGER, start INTEGER, size INTEGER, frame BLOB);"
		  "CREATE TABLE pack(id INTEGER PRIMARY KEY, frame BLOB NOT NULL);",
};
