/*
 * The payload of version 6 of rpm's format, and of any package that has a file over 4 GB. It looks
 * like cpio, but a member has only the number of a file in the header, so libarchive cannot read
 * it.
 */
#pragma once

#include "format/rpm-header.h"
#include "repo/contents.h"

/* ARCHIVE gives the payload's bytes as the content of one member. */
int rpm_payload_read(const struct rpm_header *header, struct archive *archive,
		     struct package_contents *contents);
