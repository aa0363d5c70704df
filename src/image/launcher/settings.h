/*
 * The file that tells an image's launcher how to start java. Each line is a keyword, a space and a
 * text, in which \\, \n and \r are as in C, and \T is the top of the image.
 *
 * The archive names its jars under PINNED_TOP, which the launcher makes lead to the image by
 * opening that as PINNED_DESCRIPTOR. So the archive's paths are right wherever the image is.
 */
#pragma once

#define SETTINGS_PATH "lib/launcher.cfg"
#define ARCHIVE_PATH "lib/app.jsa"

#define PINNED_DESCRIPTOR 200
#define PINNED_TOP "/proc/self/fd/200"

/* A digest of all that the image was made from. */
#define KEYWORD_INPUTS "inputs "
/* RELEASE KIND: the image has an archive, which is "static" or "aot". */
#define KEYWORD_ARCHIVE "archive "
/* Why it has none. */
#define KEYWORD_NONE "none "
/* The archive is used only while these three hold. DIGEST PATH: that jar has this content. */
#define KEYWORD_JAR "jar "
/* That directory has no class. */
#define KEYWORD_CLASSLESS "classless "
/* No such file is there. */
#define KEYWORD_ABSENT "absent "
/* How an option or a variable starts that the image cannot obey, and must not ignore. */
#define KEYWORD_REFUSE "refuse "
/* A file of the system that the application uses. It is only for the report. */
#define KEYWORD_SYSTEM "system "
#define KEYWORD_ARGUMENT "argument "

/* What the launcher says, if it is asked, before the reason. */
#define SAYS_NO_ARCHIVE "no archive: "
