#include "java/closure-jar.h"

#include "base/text.h"
#include "format/manifest.h"
#include "format/zip.h"

#define INDEX_NAME "META-INF/INDEX.LIST"

struct digest stamp_of(const struct stat *status)
{
	const uint64_t facts[] = {
		status->st_dev,
		status->st_ino,
		(uint64_t)status->st_size,
		(uint64_t)status->st_ctim.tv_sec,
		(uint64_t)status->st_ctim.tv_nsec,
	};

	return digest_of((struct span){ (const uint8_t *)facts, sizeof(facts) });
}

static int count_indexed(const struct zip *zip, const struct zip_entry *entry, size_t *count)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	struct cause cause;
	struct span line;
	int r = zip_read(zip, entry, MANIFEST_MAX_SIZE, &text, &cause);

	for (struct lines lines = lines_of(buffer_span(&text));
	     r >= 0 && lines_next(&lines, &line);)
		*count += span_ends_with(line, ".jar");
	return r;
}

/* The manifest is nearly always first, so most directories need no walk. */
static int read_extras(const struct zip *zip, struct jar_extras *extras)
{
	bool want_index = memmem(buffer_text(&zip->directory), zip->directory.size, INDEX_NAME,
				 strlen(INDEX_NAME));
	bool want_manifest = true;
	struct zip_entry entry;
	struct cause cause;
	size_t position = 0;

	while (want_manifest || want_index) {
		int r = zip_next(zip, &position, &entry, &cause);

		if (r <= 0)
			return r;
		if (manifest_is_entry(entry.name)) {
			want_manifest = false;
			r = zip_read(zip, &entry, MANIFEST_MAX_SIZE, &extras->manifest, &cause);
		} else if (span_is(entry.name, INDEX_NAME)) {
			want_index = false;
			r = count_indexed(zip, &entry, &extras->indexed);
		}
		if (r < 0)
			return r;
	}
	return 0;
}

int jar_read(struct jar *jar, struct jar_extras *extras)
{
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_zip_ struct zip zip = { 0 };
	struct cause cause;
	struct stat status;
	int r;

	if (file_open(jar->real, &file) < 0 || fstat(file.fd, &status) < 0)
		return 0;
	r = zip_open(&zip, &file, &cause);
	if (r == 0)
		return 0;
	if (r > 0)
		r = read_extras(&zip, extras);
	if (r < 0)
		return r == -ENOMEM ? r : 0;

	jar->id.size = file.size;
	jar->id.digest = digest_of(buffer_span(&zip.directory));
	jar->sealed = strcasestr(buffer_text(&extras->manifest), "Sealed: true");
	jar->mtime = (uint64_t)status.st_mtime;
	jar->stamp = stamp_of(&status);
	return 1;
}

void jar_release(struct jar *jar)
{
	free(jar->id.name);
	free(jar->path);
	free(jar->real);
	*jar = (struct jar){ 0 };
}
