#include "launch/archive.h"

#include <sys/sendfile.h>
#include <sys/vfs.h>

#include "base/text.h"
#include "cds/bind/hold.h"
#include "cds/dump/directory.h"
#include "cds/queue/live.h"
#include "cds/queue/room.h"
#include "launch/reply.h"

#define MANAGER_OPTION "-Djava.security.manager="

enum {
	/* A copy of an archive takes no more than this share of the memory that is left. */
	COPY_SHARE = 16
};

static const char *aot_obstacle(const struct app *app)
{
	if (!release_moves_aot_caches(app->jdk->feature))
		return "this JDK";
	/* Its classes are loaded before either agent could see that. */
	if (app->ext)
		return "java.ext.dirs";
	/* It defines its packages first, and an entry that no dump has seen may share one. */
	if (closure_misses_classes(&app->closure))
		return app->closure.stop;
	return app_jar_traits(app) & JAR_AGENT ? "an agent on the class path" : app->flags.no_aot;
}

/* A layer holds all that the run loads, from the jars that HotSpot finds by itself. */
static const char *layer_obstacle(const struct app *app, bool has_base)
{
	unsigned doubtful =
		JAR_SIGNED | JAR_SEALED | (app_rereads_base_entries(app) ? JAR_MULTI_RELEASE : 0);

	if (!app_jdk_has(app, DYNAMIC_ARCHIVES) || !has_base)
		return "this JDK";
	if (app->ext)
		return "java.ext.dirs";
	if (app_has_links(app))
		return "a link in a Class-Path";
	if (app->closure.stop)
		return app->closure.stop;
	if (app->closure.passed > 0)
		return "a directory on the class path";
	if (app->closure.revisited)
		return "a Class-Path that leads back to a jar";
	if (app_has_absolute_entries(app))
		return "an absolute Class-Path";
	if (app_jar_traits(app) & doubtful)
		return "a signed, sealed or multi-release jar";
	return app->module_path ? "a module path" : app->flags.no_layer;
}

const char *archive_obstacle(const struct app *app, enum jsa_kind kind, bool has_base)
{
	if (kind == JSA_STATIC)
		return NULL;
	return kind == JSA_AOT ? aot_obstacle(app) : layer_obstacle(app, has_base);
}

/* What the Class-Path of an ext jar names is searched only once that jar is open. */
static void add_witness(const struct ext_jars *ext, const struct closure_jar *jar,
			struct buffer *reply)
{
	for (size_t i = 0; i < ext->jars.count; i++)
		if (streq(ext->jars.items[i], jar->real) && *ext->witnesses.items[i])
			reply_add(reply, ITEM_FIND_RESOURCE, ext->witnesses.items[i]);
}

static void add_module_properties(const struct strings *options, struct buffer *reply)
{
	size_t count = 0;

	for (size_t i = 0; i < options->count; i++)
		if (starts_with(options->items[i], "--add-modules="))
			reply_take(reply, ITEM_CLEAR_PROPERTY,
				   text_format("jdk.module.addmods.%zu", count++));
}

/* Another machine can remove a file of these under a mapping, or their server can stop. */
static bool is_remote(int fd)
{
	/* As statfs(2) numbers them: NFS, CIFS, SMB2, FUSE, 9P, Ceph, AFS twice, Lustre and GPFS.
	 */
	static const uint32_t remote[] = { 0x6969,     0xff534d42, 0xfe534d42, 0x65735546,
					   0x01021997, 0x00c36400, 0x5346414f, 0x6b414653,
					   0x0bd00bd0, 0x47504653 };
	struct statfs system;

	if (fstatfs(fd, &system) < 0)
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(remote); i++)
		if ((uint32_t)system.f_type == remote[i])
			return true;
	return false;
}

/* Returns its descriptor, which stays open. */
static int copy_to_memory(const struct file *file, struct cause *cause)
{
	_cleanup_close_ int copy = -1;

	if (room_measure("").memory / COPY_SHARE < file->size)
		return cause_set(
			cause, -ENOSPC,
			"the cache is on a network, and there is too little memory for a copy of the archive");
	copy = memory_file_make(cause);
	for (off_t done = 0; copy >= 0 && (uint64_t)done < file->size;)
		if (sendfile(copy, file->fd, &done, (size_t)(file->size - (uint64_t)done)) <= 0)
			return cause_errno(cause, last_error());
	return take_fd(&copy);
}

/* The jar is named as the JVM will name it, so that a link which is turned elsewhere shows too. */
static int add_stamp(const struct closure_jar *jar, struct buffer *items, struct cause *cause)
{
	const char *path = jar->entry ? jar->entry : jar->path;
	struct stat status;

	if (stat(path, &status) < 0 || !digest_equal(stat_digest(&status), jar->stat_digest))
		return cause_set(cause, -ESTALE, "%s is being changed", path);
	reply_take(items, ITEM_JAR_STAMP, text_format("%s %s", file_stamp_of(&status).text, path));
	return 0;
}

static bool may_set_security_manager(const struct app *app)
{
	const struct java_command image = { .options = app->image_options };

	return app_jdk_has(app, SECURITY_MANAGER) &&
	       (!app_jdk_has(app, MANAGER_ON_REQUEST) ||
		java_command_value(app->command, MANAGER_OPTION) ||
		java_command_value(&image, MANAGER_OPTION));
}

static void add_places(const struct app *app, const struct cds_record *record, struct buffer *items)
{
	bool needs_urls = may_set_security_manager(app);

	for (size_t i = 0; i < record->slots.count; i++) {
		int slot = record->slots.items[i];
		_cleanup_free_ char *name = NULL;

		if (slot == NO_JAR || !record->jars.items[slot].shared)
			continue;
		name = held_jar_name(i);
		if (name && needs_urls)
			reply_take(items, ITEM_JAR_URL, text_format("%zu %s", i, name));
		reply_take(items, ITEM_JAR_PLACE,
			   name ? text_format("%s %s", name,
					      cds_record_jar(record, app, (size_t)slot)->path)
				: NULL);
	}
}

/* Plain java opens the jars up to the last one that it takes a class from. */
static int add_jars(const struct app *app, const struct cds_record *record, struct buffer *items,
		    struct cause *cause)
{
	size_t count = record->jars.count;
	int r = 0;

	while (count > 0 && !record->jars.items[count - 1].shared)
		count--;
	for (size_t i = 0; r >= 0 && i < count; i++) {
		const struct closure_jar *jar = cds_record_jar(record, app, i);

		if (jar->is_ext && record->jars.items[i].shared)
			add_witness(app->ext, jar, items);
		else if (!jar->is_ext && i == count - 1)
			reply_take(items, ITEM_OPEN_JARS, text_format("%zu", jar->position + 1));
		r = add_stamp(jar, items, cause);
	}
	add_places(app, record, items);
	return r;
}

int archive_reply(const struct app *app, const struct stored *found, bool records,
		  struct buffer *items, struct cause *cause)
{
	int fd = is_remote(found->file.fd) ? copy_to_memory(&found->file, cause) : found->file.fd;

	if (fd < 0)
		return fd;
	reply_add_file(items, HELD_ARCHIVE, fd);
	/* HotSpot refuses the option for an AOT cache along with a list, but takes the file. */
	reply_take(items, ITEM_FIRST_OPTION,
		   archive_option(records ? JSA_STATIC : found->record.kind, HELD_ARCHIVE_PATH));
	add_module_properties(&app->flags.shaping, items);
	return add_jars(app, &found->record, items, cause);
}
