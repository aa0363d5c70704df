#include "link/native/resources.h"

#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/class-strip.h"
#include "java/release.h"
#include "link/native/reader.h"

#define IMAGE_PATH "lib/modules"

enum {
	BATCH_SIZE = 512 << 10
};

/* Where a resource is in its batch. */
struct placement {
	size_t offset;
	size_t stored_size;
	size_t size;
};

/* The making of one batch. */
struct packer {
	struct entry_reader reader;
	struct compressor compressor;
	struct buffer stripped;
	struct buffer bytes;
	struct placement *placements;
};

static void packer_release(void *item)
{
	struct packer *packer = item;

	entry_reader_release(&packer->reader);
	compressor_release(&packer->compressor);
	buffer_release(&packer->stripped);
	buffer_release(&packer->bytes);
	free(packer->placements);
}

static int cannot_write(const struct resource_file *file, int error)
{
	return log_error(file->jdk->install->ctx, error, "%s/" IMAGE_PATH ": cannot write: %s",
			 file->options->output, error_text(error));
}

static int plan_module(struct resource_file *file, const struct java_module *module,
		       struct jimage_item *items, size_t *count)
{
	struct resource_batch *batch = NULL;
	uint64_t size = 0;

	for (size_t i = 0; i < module->contents->resources.count; i++) {
		if (!batch || size >= BATCH_SIZE) {
			batch = ARRAY_ADD(&file->batches);
			if (!batch)
				return -ENOMEM;
			*batch = (struct resource_batch){ module, i, 0, *count };
			size = 0;
		}
		batch->count++;
		size += module->contents->resources.items[i].size;
		items[(*count)++] =
			(struct jimage_item){ module->info.name,
					      module->contents->resources.items[i].name };
	}
	return 0;
}

int resource_file_plan(struct resource_file *file, const struct link_jdk *jdk,
		       const struct native_options *options, const struct module_set *modules)
{
	_cleanup_free_ struct jimage_item *items = NULL;
	struct cause cause;
	size_t count = 0;
	int r;

	*file = (struct resource_file){
		jdk,
		options,
		.writer.big_endian = options->endian ? streq(options->endian, "big")
						     : jdk->install->image.big_endian,
		.writer.marks_previews = jdk->install->image.marks_previews,
	};
	for (size_t i = 0; i < modules->count; i++)
		count += modules->items[i]->contents->resources.count;
	items = calloc(count + 1, sizeof(*items));
	count = 0;
	for (size_t i = 0; i < modules->count; i++)
		if (!items || plan_module(file, modules->items[i], items, &count) < 0)
			return -ENOMEM;
	r = jimage_writer_start(&file->writer, items, count, &cause);
	return r < 0 ? log_cause(jdk->install->ctx, r, options->output, &cause) : 0;
}

static unsigned strip_flags(const struct resource_file *file)
{
	unsigned release = file->jdk->release;

	if (file->options->for_image)
		return STRIP_TEXTS;
	return (release_has(release, STRIPS_UNUSED_TEXTS) ? STRIP_TEXTS : 0U) |
	       (release_has(release, STRIPS_PARAMETERS) ? STRIP_PARAMETERS : 0U);
}

static int strip(const struct resource_file *file, struct packer *packer,
		 const struct java_module *module, struct span name, struct span *content)
{
	struct cause cause;
	int r;

	if (!file->options->strip_classes || !span_ends_with(name, ".class") ||
	    span_ends_with(name, MODULE_INFO) ||
	    (file->options->for_image &&
	     !jimage_module_named(&file->jdk->install->image, module->info.name)))
		return 0;
	buffer_truncate(&packer->stripped, 0);
	r = class_strip(*content, strip_flags(file), &packer->stripped, &cause);
	*content = buffer_span(&packer->stripped);
	if (r >= 0 || r == -ENOMEM)
		return r;
	return log_error(file->jdk->install->ctx, r, "%s: %.*s: %s", module->path, SPAN_ARGS(name),
			 cause.text);
}

static int pack(void *data, size_t index, void *item)
{
	const struct resource_file *file = data;
	const struct resource_batch *batch = &file->batches.items[index];
	struct packer *packer = item;

	packer->reader.jdk = file->jdk;
	packer->compressor.level = file->options->zip_level;
	packer->placements = calloc(batch->count, sizeof(*packer->placements));
	if (!packer->placements)
		return -ENOMEM;
	buffer_reserve(&packer->bytes, BATCH_SIZE + BATCH_SIZE / 4);

	for (size_t i = 0; i < batch->count; i++) {
		const struct link_entry *entry =
			&batch->module->contents->resources.items[batch->first + i];
		size_t offset = packer->bytes.size;
		struct span content;
		int r = entry_read_whole(&packer->reader, batch->module, entry, &content);

		if (r >= 0)
			r = strip(file, packer, batch->module, entry->name, &content);
		if (r < 0)
			return r;
		packer->placements[i] = (struct placement){ offset, 0, content.size };
		if (file->options->zip_level == NO_COMPRESSION) {
			buffer_append(&packer->bytes, content);
			continue;
		}
		if (jimage_writer_compress(&file->writer, &packer->compressor, content,
					   &packer->bytes) < 0)
			return -ENOMEM;
		packer->placements[i].stored_size = packer->bytes.size - offset;
	}
	return buffer_status(&packer->bytes);
}

static int append(void *data, size_t index, void *item)
{
	struct resource_file *file = data;
	const struct resource_batch *batch = &file->batches.items[index];
	const struct packer *packer = item;

	for (size_t i = 0; i < batch->count && file->output.error == 0; i++) {
		const struct placement *placement = &packer->placements[i];

		file->output.error = jimage_writer_place(&file->writer, batch->item + i,
							 file->output.offset + placement->offset,
							 placement->stored_size, placement->size);
	}
	output_write(&file->output, buffer_span(&packer->bytes));
	return file->output.error < 0 ? cannot_write(file, file->output.error) : 0;
}

static void seek(struct output *output, uint64_t offset)
{
	if (output_flush(output) == 0 && lseek(output->fd, (off_t)offset, SEEK_SET) < 0)
		output->error = last_error();
	output->offset = offset;
}

int resource_file_write(struct resource_file *file, const char *directory)
{
	const struct ordered_work work = {
		file->batches.count, sizeof(struct packer), pack, append, packer_release, file
	};
	_cleanup_free_ char *path = path_join(directory, IMAGE_PATH);
	int r = path ? tree_make_parents(path) : -ENOMEM;
	int closed;

	if (r < 0)
		return cannot_write(file, r);
	file->output = output_create(path, 0644);
	file->output.will_sync = true;
	seek(&file->output, file->writer.head.size);
	r = parallel_in_order(file->jdk->install->ctx, "linking", &work);
	seek(&file->output, 0);
	output_write(&file->output, buffer_span(&file->writer.head));
	closed = output_close(&file->output, false);
	return r >= 0 && closed < 0 ? cannot_write(file, closed) : r;
}

void resource_file_release(struct resource_file *file)
{
	jimage_writer_release(&file->writer);
	free(file->batches.items);
}
