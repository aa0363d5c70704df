#include "image/layers/oci.h"

#include <libdeflate.h>
#include <sys/mman.h>

#include "base/atomic.h"
#include "base/digest.h"
#include "base/escape.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/sha2.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/elf.h"
#include "image/app/files.h"
#include "image/launcher/settings.h"
#include "image/layers/oci-layout.h"
#include "image/layers/system.h"

#define LAYER_TYPE "application/vnd.oci.image.layer.v1.tar+gzip"
#define CONFIG_TYPE "application/vnd.oci.image.config.v1+json"
/* The dynamic loader looks there with no cache. */
#define LIBRARY_DIRECTORIES "/lib /lib64 /usr/lib /usr/lib64 /lib/*-linux-gnu /usr/lib/*-linux-gnu"

enum layer_kind {
	LAYER_SYSTEM,
	LAYER_RUNTIME,
	LAYER_DEPENDENCIES,
	LAYER_APPLICATION,
	LAYER_KINDS,
};

enum {
	GZIP_LEVEL = 6
};

/* OCI has the names of Go. */
static const struct {
	uint16_t machine;
	uint8_t class, order;
	const char *name;
} architectures[] = {
	{ EM_X86_64, ELFCLASS64, ELFDATA2LSB, "amd64" },
	{ EM_386, ELFCLASS32, ELFDATA2LSB, "386" },
	{ EM_AARCH64, ELFCLASS64, ELFDATA2LSB, "arm64" },
	{ EM_ARM, ELFCLASS32, ELFDATA2LSB, "arm" },
	{ EM_PPC64, ELFCLASS64, ELFDATA2LSB, "ppc64le" },
	{ EM_PPC64, ELFCLASS64, ELFDATA2MSB, "ppc64" },
	{ EM_S390, ELFCLASS64, ELFDATA2MSB, "s390x" },
	{ EM_RISCV, ELFCLASS64, ELFDATA2LSB, "riscv64" },
	{ EM_MIPS, ELFCLASS64, ELFDATA2LSB, "mips64le" },
	{ 258, ELFCLASS64, ELFDATA2LSB, "loong64" },
};

struct checksum {
	char digits[2 * sizeof(struct sha256) + 1];
};

struct blob {
	struct checksum checksum;
	size_t size;
};

struct layout {
	const struct context *ctx;
	const struct oci_request *request;
	struct strings dependencies, added, libraries, data, excluded, cmd, links, targets,
		directory;
	bool update;
	char *writable;
	struct layer layers[LAYER_KINDS];
	struct checksum unpacked[LAYER_KINDS];
	struct blob packed[LAYER_KINDS];
	struct new_directory tree;
};

DEFINE_CLEANUP(struct libdeflate_compressor *, libdeflate_free_compressor)

static void layout_release(struct layout *layout)
{
	new_directory_release(&layout->tree);
	for (size_t i = 0; i < LAYER_KINDS; i++)
		layer_release(&layout->layers[i]);
	strings_release(&layout->dependencies);
	strings_release(&layout->added);
	strings_release(&layout->libraries);
	strings_release(&layout->data);
	strings_release(&layout->excluded);
	strings_release(&layout->cmd);
	strings_release(&layout->links);
	strings_release(&layout->targets);
	strings_release(&layout->directory);
	free(layout->writable);
}

static int read_words(struct layout *layout)
{
	const struct {
		const char *start;
		struct strings *texts;
	} kinds[] = {
		{ WORD_DEPENDENCY, &layout->dependencies },
		{ WORD_ADDED, &layout->added },
		{ WORD_LIBRARY, &layout->libraries },
		{ WORD_DATA, &layout->data },
		{ WORD_EXCLUDED, &layout->excluded },
		{ WORD_CMD, &layout->cmd },
		{ WORD_LINK, &layout->links },
		{ WORD_TARGET, &layout->targets },
		{ WORD_DIRECTORY, &layout->directory },
	};

	for (char *const *word = layout->request->words; *word; word++) {
		layout->update |= streq(*word, WORD_UPDATE);
		for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
			if (starts_with(*word, kinds[i].start) &&
			    strings_add(kinds[i].texts, *word + strlen(kinds[i].start)) < 0)
				return -ENOMEM;
	}
	if (layout->directory.count != 1 || layout->links.count != layout->targets.count)
		return log_errno(layout->ctx, -EINVAL, "the description of the image");
	strings_sort(&layout->dependencies);
	layout->writable = path_join(layout->request->prefix, APP_DIRECTORY);
	return layout->writable ? 0 : -ENOMEM;
}

static enum layer_kind kind_of(const struct layout *layout, const char *place)
{
	if (strings_search(&layout->dependencies, place))
		return LAYER_DEPENDENCIES;
	return path_within_any(place, &layout->added) || path_within(place, APP_DIRECTORY) ||
			       streq(place, ARCHIVE_PATH) || streq(place, SETTINGS_PATH)
		       ? LAYER_APPLICATION
		       : LAYER_RUNTIME;
}

/* A directory that is not empty goes with what it holds. */
static int plan_layers(struct layout *layout)
{
	const struct oci_request *request = layout->request;
	struct layer *system = &layout->layers[LAYER_SYSTEM];
	_cleanup_strings_ struct strings places = { 0 };
	int r = tree_list(request->top, &places);

	if (r < 0)
		return log_errno(layout->ctx, r, request->top);
	for (size_t i = 0; r >= 0 && i < places.count; i++)
		if (i + 1 == places.count || !path_within(places.items[i + 1], places.items[i]))
			r = layer_add_place(&layout->layers[kind_of(layout, places.items[i])],
					    request->top, request->prefix, places.items[i]);
	/* It is the working directory, even if the runtime has all of the application. */
	if (r >= 0)
		r = layer_add(&layout->layers[LAYER_APPLICATION],
			      (struct layer_entry){ layout->writable, .mode = S_IFDIR | 0755 });
	if (r >= 0)
		r = system_add_skeleton(system, request->prefix);
	for (size_t i = 0; r >= 0 && i < layout->libraries.count; i++)
		r = system_add(layout->ctx, system, layout->libraries.items[i], &layout->excluded);
	for (size_t i = 0; r >= 0 && i < layout->data.count; i++)
		r = system_add(layout->ctx, system, layout->data.items[i], &layout->excluded);
	for (size_t i = 0; r >= 0 && i < layout->links.count; i++)
		r = system_add_link(layout->ctx, system, layout->links.items[i], request->prefix,
				    layout->targets.items[i]);
	return r;
}

static struct checksum checksum_of(struct span bytes)
{
	struct checksum checksum;
	struct sha256_ctx state;
	struct sha256 hash;

	sha256_init(&state);
	sha256_add(&state, bytes);
	hash = sha256_end(&state);
	hex_encode(HASH_SPAN(hash), checksum.digits);
	return checksum;
}

static int write_file(const struct layout *layout, const char *name, struct span bytes)
{
	_cleanup_free_ char *path = name ? path_join(layout->tree.directory.path, name) : NULL;
	int r = path ? tree_write(path, 0644, bytes) : -ENOMEM;

	return r < 0 ? log_errno(layout->ctx, r, layout->request->output) : 0;
}

static int write_blob(const struct layout *layout, struct span bytes, struct blob *blob)
{
	_cleanup_free_ char *name = NULL;

	*blob = (struct blob){ checksum_of(bytes), bytes.size };
	name = text_format("blobs/sha256/%s", blob->checksum.digits);
	return write_file(layout, name, bytes);
}

static int write_packed(const struct layout *layout, struct span tar, struct blob *blob)
{
	_cleanup_(libdeflate_free_compressorp) struct libdeflate_compressor *compressor =
		libdeflate_alloc_compressor(GZIP_LEVEL);
	size_t room = compressor ? libdeflate_gzip_compress_bound(compressor, tar.size) : 0;
	_cleanup_free_ uint8_t *packed = compressor ? malloc(room) : NULL;

	if (!packed)
		return -ENOMEM;
	room = libdeflate_gzip_compress(compressor, tar.data, tar.size, packed, room);
	return write_blob(layout, (struct span){ packed, room }, blob);
}

/* The last is the slowest to pack, and so it starts first. */
static int write_layer(void *data, size_t index)
{
	struct layout *layout = data;
	size_t kind = LAYER_KINDS - 1 - index;
	_cleanup_file_ struct file file = { memfd_create("layer", MFD_CLOEXEC), 0 };
	_cleanup_mapping_ struct mapping tar = { 0 };
	struct output output = { .fd = file.fd, .error = file.fd < 0 ? last_error() : 0 };
	int r, flushed;

	layout->layers[kind].user = USER_ID;
	layout->layers[kind].writable = layout->writable;
	r = layer_write(layout->ctx, &layout->layers[kind], "layer.tar", &output);
	flushed = output_flush(&output);
	if (r < 0)
		return r;
	file.size = output.offset;
	r = flushed < 0 ? flushed : mapping_of(&file, &tar);
	if (r < 0)
		return log_errno(layout->ctx, r, layout->request->output);
	layout->unpacked[kind] = checksum_of(tar.bytes);
	return write_packed(layout, tar.bytes, &layout->packed[kind]);
}

/* Appends BEFORE, and then TEXT as a string, which it frees. */
static void append_text(struct buffer *json, const char *before, char *text)
{
	_cleanup_free_ char *quoted = NULL;
	size_t size = 0;
	FILE *stream = text ? open_memstream(&quoted, &size) : NULL;

	if (stream)
		print_json_text(stream, text);
	json->failed |= !stream || fclose(stream) != 0 || !quoted;
	buffer_printf(json, "%s%s", before, quoted ? quoted : "");
	free(text);
}

static int find_architecture(const struct layout *layout, const char **name)
{
	_cleanup_free_ char *java = path_join(layout->request->top, "bin/java");
	struct elf_platform platform;
	int r = java ? elf_platform_of(java, &platform) : -ENOMEM;

	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(architectures); i++) {
		*name = architectures[i].name;
		if (architectures[i].machine == platform.machine &&
		    architectures[i].class == platform.ident[0] &&
		    architectures[i].order == platform.ident[1])
			return 0;
	}
	return r < 0 ? log_errno(layout->ctx, r, java)
		     : log_error(layout->ctx, -ENOTSUP, "OCI has no name for this architecture");
}

static void append_library_path(const struct layout *layout, struct buffer *json)
{
	_cleanup_strings_ struct strings named = { 0 };
	_cleanup_buffer_ struct buffer text = { 0 };

	for (size_t i = 0; i < layout->libraries.count; i++) {
		_cleanup_free_ char *directory = path_directory(layout->libraries.items[i]);

		text.failed |= !directory;
		if (directory &&
		    !text_any_of(LIBRARY_DIRECTORIES, text_matches, span_of(directory)) &&
		    !strings_contain(&named, directory)) {
			buffer_printf(&text, "%s%s",
				      text.size > 0 ? ":" : "LD_LIBRARY_PATH=", directory);
			text.failed |= strings_add(&named, directory) < 0;
		}
	}
	if (text.size > 0 || text.failed)
		append_text(json, ", ", text.failed ? NULL : strdup(buffer_text(&text)));
}

static int write_config(const struct layout *layout, struct blob *blob)
{
	const char *prefix = layout->request->prefix;
	_cleanup_buffer_ struct buffer json = { 0 };
	const char *architecture = NULL;
	char created[64];
	struct tm parts;
	time_t time;
	int r = layer_time(layout->ctx, &time);

	if (r >= 0)
		r = find_architecture(layout, &architecture);
	if (r < 0)
		return r;
	strftime(created, sizeof(created), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&time, &parts));
	buffer_printf(&json, "{\"created\": \"%s\", \"architecture\": \"%s\", \"os\": \"linux\",\n",
		      created, architecture);
	buffer_append(&json, span_of("\"config\": {\"User\": \"" USER_TEXT ":" USER_TEXT "\""));
	append_text(&json, ", \"Entrypoint\": [",
		    text_format("/%s/%s", prefix, layout->request->launcher));
	for (size_t i = 0; i < layout->cmd.count; i++)
		append_text(&json, i == 0 ? "], \"Cmd\": [" : ", ", strdup(layout->cmd.items[i]));
	append_text(&json, "], \"WorkingDir\": ",
		    text_format("/%s/%s", prefix, layout->directory.items[0]));
	append_text(&json, ", \"Env\": [\"LANG=C.UTF-8\", \"HOME=" USER_HOME "\", ",
		    text_format("PATH=/%s/bin:/usr/local/bin:/usr/bin:/bin", prefix));
	append_text(&json, ", ", text_format("JAVA_HOME=/%s", prefix));
	buffer_append(&json, span_of(", \"XDG_CACHE_HOME=/tmp/.cache\""));
	append_library_path(layout, &json);
	buffer_append(&json, span_of("]},\n\"rootfs\": {\"type\": \"layers\", \"diff_ids\": ["));
	for (size_t i = 0; i < LAYER_KINDS; i++)
		buffer_printf(&json, "%s\"sha256:%s\"", i > 0 ? ", " : "",
			      layout->unpacked[i].digits);
	buffer_append(&json, span_of("]},\n\"history\": ["));
	for (size_t i = 0; i < LAYER_KINDS; i++) {
		static const char *const names[] = { "system", "runtime", "dependencies",
						     "application" };

		buffer_printf(&json, "%s{\"created\": \"%s\", \"created_by\": \"jvmdb image: %s\"}",
			      i > 0 ? ", " : "", created, names[i]);
	}
	buffer_append(&json, span_of("]}\n"));
	return json.failed ? -ENOMEM : write_blob(layout, buffer_span(&json), blob);
}

/* It leaves the object open. */
static void append_descriptor(struct buffer *json, const char *type, const struct blob *blob)
{
	buffer_printf(json, "{\"mediaType\": \"%s\", \"digest\": \"sha256:%s\", \"size\": %zu",
		      type, blob->checksum.digits, blob->size);
}

static int write_manifest(const struct layout *layout, struct blob *blob)
{
	_cleanup_buffer_ struct buffer json = { 0 };
	struct blob config;
	int r = write_config(layout, &config);

	if (r < 0)
		return r;
	buffer_append(&json, span_of("{\"schemaVersion\": 2, \"mediaType\": \"" OCI_MANIFEST_TYPE
				     "\",\n\"config\": "));
	append_descriptor(&json, CONFIG_TYPE, &config);
	for (size_t i = 0; i < LAYER_KINDS; i++) {
		buffer_append(&json, span_of(i > 0 ? "},\n" : "},\n\"layers\": [\n"));
		append_descriptor(&json, LAYER_TYPE, &layout->packed[i]);
	}
	buffer_append(&json, span_of("}]}\n"));
	return json.failed ? -ENOMEM : write_blob(layout, buffer_span(&json), blob);
}

static int write_index(const struct layout *layout, bool *is_current)
{
	_cleanup_free_ char *path = path_join(layout->request->output, OCI_INDEX);
	_cleanup_mapping_ struct mapping old = { 0 };
	_cleanup_buffer_ struct buffer json = { 0 };
	struct blob manifest;
	int r = path ? write_manifest(layout, &manifest) : -ENOMEM;

	if (r < 0)
		return r;
	buffer_append(&json, span_of(OCI_INDEX_START "\"schemaVersion\": 2,\n\"manifests\": ["));
	append_descriptor(&json, OCI_MANIFEST_TYPE, &manifest);
	append_text(&json, ", \"annotations\": {\"org.opencontainers.image.ref.name\": ",
		    strdup(layout->request->tag));
	buffer_append(&json, span_of("}}]}\n"));
	*is_current = mapping_open(path, &old) >= 0 && span_equal(old.bytes, buffer_span(&json));
	r = json.failed ? -ENOMEM : write_file(layout, OCI_INDEX, buffer_span(&json));
	return r < 0 ? r
		     : write_file(layout, "oci-layout",
				  span_of("{\"imageLayoutVersion\": \"1.0.0\"}\n"));
}

int oci_write(const struct context *ctx, const struct oci_request *request)
{
	_cleanup_(layout_release) struct layout layout = { ctx, .request = request };
	bool is_current = false;
	time_t time;
	int r = layer_time(ctx, &time);

	if (r >= 0)
		r = read_words(&layout);
	if (r >= 0)
		r = plan_layers(&layout);
	if (r >= 0)
		r = new_directory_open(ctx, request->output, &layout.tree);
	if (r >= 0)
		r = parallel_for(ctx, NULL, LAYER_KINDS, write_layer, &layout);
	if (r >= 0)
		r = write_index(&layout, &is_current);
	if (r < 0 || (layout.update && is_current))
		return r;
	return layout.update
		       ? atomic_directory_replace(ctx, &layout.tree.directory, oci_layout_check)
		       : atomic_directory_commit(ctx, &layout.tree.directory);
}
