#include "image/layers/oci-layout.h"

#include "base/atomic.h"
#include "base/path.h"

int oci_layout_check(const struct context *ctx, const char *path)
{
	_cleanup_free_ char *index = path_join(path, OCI_INDEX);
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_mapping_ struct mapping file = { 0 };

	if (!index)
		return -ENOMEM;
	/* It has the blobs, the index and the file oci-layout. */
	if (mapping_open(index, &file) >= 0 && span_starts_with(file.bytes, OCI_INDEX_START) &&
	    directory_list(path, &names) >= 0 && names.count == 3)
		return 0;
	return new_directory_check(ctx, path);
}
