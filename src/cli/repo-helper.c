/*
 * jvmdb-repo LETTERS PART PARTS DATABASE INPUT...
 *
 * What 'jvmdb repo index' becomes once it has checked its arguments. It is not for users. The
 * letters are s for strict, v for verbose, and p for a database of which only the packages are
 * read.
 */
#include <locale.h>

#include "cli/cli.h"
#include "repo/index.h"

int main(int argc, char **argv)
{
	struct reporter reporter = { 0 };
	const struct context ctx = reporter_context(&reporter);
	int r;

	if (argc < 6)
		return log_error(&ctx, EXIT_TROUBLE, "use 'jvmdb repo index'");
	reporter.verbose = strchr(argv[1], 'v');
	/* libarchive converts the names of a pax archive to the locale's encoding. */
	setlocale(LC_CTYPE, "C.UTF-8");
	r = repo_index(&ctx, &(struct repo_request){
				     argv[4], &(struct strings){ argv + 5, (size_t)argc - 5, 0 },
				     strchr(argv[1], 'p') ? FOR_PACKAGES : FOR_QUERIES,
				     (unsigned)strtoul(argv[2], NULL, 10),
				     MAX(1, (unsigned)strtoul(argv[3], NULL, 10)),
				     strchr(argv[1], 's') });
	if (r == -ENOMEM || (r < 0 && !reporter.failed))
		log_message(&ctx, LEVEL_ERROR, "%s", error_text(r));
	return r < 0 ? EXIT_TROUBLE : EXIT_YES;
}
