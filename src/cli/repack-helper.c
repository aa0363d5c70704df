/*
 * jvmdb-repack RULES IN OUT [FLAG VALUE]...
 *
 * What 'jvmdb jmods repack' becomes once it has checked its arguments. It is not for users.
 */
#include <locale.h>

#include "base/text.h"
#include "cli/cli.h"
#include "jmods/repack/repack.h"

static void request_release(struct repack_request *request)
{
	strings_release(&request->with);
	strings_release(&request->whole);
}

int main(int argc, char **argv)
{
	struct reporter reporter = { 0 };
	const struct context ctx = reporter_context(&reporter);
	_cleanup_(request_release) struct repack_request request = { 0 };
	int r = 0;

	if (argc < 4 || argc % 2 != 0)
		return log_error(&ctx, EXIT_TROUBLE, "use 'jvmdb jmods repack'");
	request.rules = argv[1];
	request.input = argv[2];
	request.output = argv[3];
	for (int i = 4; r >= 0 && i < argc; i += 2) {
		reporter.verbose |= streq(argv[i], "verbose");
		request.wrap |= streq(argv[i], "wrap");
		if (streq(argv[i], "lean"))
			request.mode = RECORD_LEAN;
		else if (streq(argv[i], "no-debug"))
			request.mode = RECORD_NO_DEBUG;
		else if (streq(argv[i], "root"))
			request.root = argv[i + 1];
		else if (streq(argv[i], "with"))
			r = strings_add(&request.with, argv[i + 1]);
		else if (streq(argv[i], "whole"))
			r = strings_add(&request.whole, argv[i + 1]);
	}

	/* libarchive converts the names of a pax archive to the locale's encoding, and back. */
	setlocale(LC_CTYPE, "C.UTF-8");
	if (r >= 0)
		r = jmods_repack(&ctx, &request);
	if (r == -ENOMEM || (r < 0 && !reporter.failed))
		log_message(&ctx, LEVEL_ERROR, "%s", error_text(r));
	return r < 0 ? EXIT_TROUBLE : EXIT_YES;
}
