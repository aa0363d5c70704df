/*
 * jvmdb-layer TREE PREFIX OUT [LAUNCHER TAG WORD...]
 *
 * What 'jvmdb image' runs for --tar, and with the further arguments for --oci. It is not for users.
 */
#include <locale.h>

#include "cli/cli.h"
#include "image/layers/layer.h"
#include "image/layers/oci.h"

int main(int argc, char **argv)
{
	struct reporter reporter = { 0 };
	const struct context ctx = reporter_context(&reporter);
	int r;

	if (argc != 4 && argc < 6)
		return log_error(&ctx, EXIT_TROUBLE, "use 'jvmdb image --tar'");
	/* libarchive converts the names of a pax archive from the locale's encoding. */
	setlocale(LC_CTYPE, "C.UTF-8");
	r = argc == 4 ? layer_write_tree(&ctx, argv[1], argv[2], argv[3])
		      : oci_write(&ctx, &(struct oci_request){ argv[1], argv[2], argv[3], argv[4],
							       argv[5], argv + 6 });
	return r < 0 ? EXIT_TROUBLE : EXIT_YES;
}
