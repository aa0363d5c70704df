/*
 * An rpm's payload is cpio, whose reader in libarchive allocates whatever a member's header asks
 * for. In version 6 of the format, and with a file over 4 GB, a member has only the number of a
 * file.
 */
#pragma once

#include "format/rpm-header.h"
#include "repo/contents.h"

/* ARCHIVE gives the payload's bytes as the content of one member. */
int rpm_payload_read(const struct rpm_header *header, struct archive *archive,
		     struct package_contents *contents);
