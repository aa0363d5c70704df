#include "jdk/switch.h"

#include <limits.h>
#include <stdio.h>
#include <time.h>

#include "base/digest.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "jdk/vm.h"

#define LIBRARY SWITCH_DIRECTORY "/" FORWARD_NAME
#define HELPER SWITCH_DIRECTORY "/" HELPER_NAME
/* The JDK's debuggers take the first mapped file of this name for the VM, so it is a link. */
#define LIBRARY_LINK SWITCH_DIRECTORY "/libjvm.so"
#define EDITED_VM_LIST VM_LIST ".edited"
#define LAST_ADDED_LINE "-server ALIASED_TO -" SWITCH_VM "\n"

/* For a launcher that has just read the list of VMs to load the one that it found there. */
static const struct timespec grace = { .tv_nsec = 300000000 };

enum place {
	AT_DIRECTORY,
	AT_LIBRARY,
	AT_LIBRARY_LINK,
	AT_HELPER,
	AT_LIST,
	AT_STOCK,
	AT_EDITED,
	AT_SHIM,
	PLACE_COUNT,
};

static const char *const names[PLACE_COUNT] = {
	SWITCH_DIRECTORY, LIBRARY,       LIBRARY_LINK,   HELPER,
	VM_LIST,          STOCK_VM_LIST, EDITED_VM_LIST, LAUNCHER_SHIM,
};

/* A place's path on the host. One that would be too long is empty, and so leads nowhere. */
struct host_path {
	char text[PATH_MAX];
};

static struct host_path path_of(const char *home, enum place place)
{
	struct host_path path;

	if (snprintf(path.text, sizeof(path.text), "%s/%s", home, names[place]) >= PATH_MAX)
		path.text[0] = '\0';
	return path;
}

void switch_parts_release(struct switch_parts *parts)
{
	mapping_close(&parts->library);
	mapping_close(&parts->shim);
	free(TAKE_PTR(parts->helper));
}

/* It leaves FILE empty unless the place has a regular file. */
static void map_own(const char *home, enum place place, struct mapping *file)
{
	if (!is_symlink(path_of(home, place).text))
		mapping_open(path_of(home, place).text, file);
}

static bool has_content(const char *home, enum place place, struct span content)
{
	_cleanup_mapping_ struct mapping file = { 0 };

	map_own(home, place, &file);
	return span_equal(file.bytes, content);
}

bool switch_has_edited_list(const char *home)
{
	_cleanup_mapping_ struct mapping list = { 0 };

	map_own(home, AT_LIST, &list);
	return vm_list_is_edited(list.bytes);
}

bool switch_has_shim(const char *home)
{
	_cleanup_mapping_ struct mapping shim = { 0 };

	map_own(home, AT_SHIM, &shim);
	return span_has(shim.bytes, SWITCH_DIRECTORY);
}

static bool was_killed(const char *home)
{
	for (enum place place = 0; place < PLACE_COUNT; place++)
		if (lock_exists(path_of(home, place).text))
			return true;
	return false;
}

static bool has_list_traces(const char *home)
{
	return switch_has_edited_list(home) || file_exists(path_of(home, AT_STOCK).text);
}

/* It does not count once it holds only what others have put there. */
static bool has_directory(const char *home)
{
	_cleanup_strings_ struct strings held = { 0 };
	int r = directory_list(path_of(home, AT_DIRECTORY).text, &held);

	for (enum place place = AT_LIBRARY; place <= AT_HELPER; place++)
		if (strings_search(&held, path_name(names[place])))
			return true;
	return r < 0 ? file_exists(path_of(home, AT_DIRECTORY).text) : held.count == 0;
}

bool switch_has_traces(const char *home)
{
	return has_directory(home) || has_list_traces(home) || switch_has_shim(home) ||
	       was_killed(home);
}

bool switch_has_file(const char *home, const char *path)
{
	for (enum place place = 0; place < PLACE_COUNT; place++)
		if (streq(path, path_of(home, place).text))
			return place == AT_LIST ? switch_has_edited_list(home)
						: place != AT_SHIM || switch_has_shim(home);
	return false;
}

/* The helper is the first to go. */
bool switch_is_on(const char *home)
{
	return file_exists(path_of(home, AT_HELPER).text);
}

/* What follows our lines in an edited list. */
static struct span body_of(struct span list)
{
	const uint8_t *last = list.size > 0 ? memmem(list.data, list.size, LAST_ADDED_LINE,
						     strlen(LAST_ADDED_LINE))
					    : NULL;

	return span_slice(list, last ? (size_t)(last - list.data) + strlen(LAST_ADDED_LINE) : 0,
			  list.size);
}

/* The CRC tells later whether somebody has changed the file. */
static void write_list(struct span stock, struct buffer *list)
{
	buffer_printf(list,
		      VM_LIST_MARK " 'jvmdb cds disable' undoes that.\n"
				   "# Make changes in " STOCK_VM_LIST
				   " (%08x), and enable it again.\n"
				   "-" SWITCH_VM " KNOWN\n" LAST_ADDED_LINE,
		      crc32_of(stock));
	buffer_append(list, stock);
}

/* Without a diversion, an upgrade puts the newest list in the place of ours. */
static bool stock_is_aside(const char *home, bool diverted)
{
	return switch_has_edited_list(home) ||
	       (diverted && file_exists(path_of(home, AT_STOCK).text));
}

int switch_map_stock(const struct jdk_files *files, bool diverted, struct mapping *list)
{
	return jdk_files_map(files, stock_is_aside(files->home, diverted) ? STOCK_VM_LIST : VM_LIST,
			     list);
}

static bool list_is_current(const struct jdk_files *files, bool diverted)
{
	_cleanup_mapping_ struct mapping stock = { 0 };
	_cleanup_buffer_ struct buffer list = { 0 };

	if (switch_map_stock(files, diverted, &stock) < 0)
		return false;
	write_list(stock.bytes, &list);
	return !list.failed && has_content(files->home, AT_LIST, buffer_span(&list));
}

bool switch_is_current(const struct jdk_files *files, const struct switch_parts *parts,
		       bool diverted)
{
	const char *home = files->home;

	if (parts->library.bytes.size == 0)
		return !switch_has_traces(home) && !diverted;
	if (was_killed(home) || !has_content(home, AT_LIBRARY, parts->library.bytes) ||
	    !link_is(path_of(home, AT_LIBRARY_LINK).text, FORWARD_NAME) ||
	    !link_is(path_of(home, AT_HELPER).text, parts->helper))
		return false;
	if (parts->shim.bytes.size == 0)
		return list_is_current(files, diverted) && !switch_has_shim(home);
	return has_content(home, AT_SHIM, parts->shim.bytes) && !has_list_traces(home) && !diverted;
}

struct change {
	const struct context *ctx;
	const struct jdk_files *files;
	const char *home;
	const struct diversion *diversion;
};

static int lock_place(const struct change *change, enum place place, struct lock *lock)
{
	return lock_acquire(change->ctx, path_of(change->home, place).text, lock);
}

static int put_file(const struct change *change, enum place place, struct span content)
{
	_cleanup_lock_ struct lock lock = { 0 };
	int r = lock_place(change, place, &lock);

	return r < 0 ? r : atomic_write(change->ctx, &lock, 0644, content);
}

static int put_symlink(const struct change *change, enum place place, const char *text)
{
	_cleanup_lock_ struct lock lock = { 0 };
	int r = lock_place(change, place, &lock);

	return r < 0 ? r : atomic_symlink(change->ctx, &lock, text);
}

/* It keeps a link a link, and a file its owner, mode and time. */
static int put_same(const struct change *change, enum place place, enum place existing)
{
	_cleanup_lock_ struct lock lock = { 0 };
	int r = lock_place(change, place, &lock);

	return r < 0 ? r : atomic_link(change->ctx, &lock, path_of(change->home, existing).text);
}

static int take_out(const struct change *change, enum place place)
{
	return file_remove(change->ctx, path_of(change->home, place).text);
}

static int set_diversion(const struct change *change, bool present)
{
	const struct diversion *diversion = change->diversion;

	return diversion->set && diversion->present != present ? diversion->set(diversion, present)
							       : 0;
}

/* Our list is about to be replaced, and may have somebody's changes. */
static int keep_changes(const struct change *change)
{
	_cleanup_mapping_ struct mapping list = { 0 };
	_cleanup_buffer_ struct buffer written = { 0 };
	int r;

	map_own(change->home, AT_LIST, &list);
	if (!vm_list_is_edited(list.bytes))
		return 0;
	write_list(body_of(list.bytes), &written);
	if (written.failed || span_equal(list.bytes, buffer_span(&written)))
		return buffer_status(&written);
	r = put_file(change, AT_EDITED, list.bytes);
	if (r >= 0)
		log_warning(change->ctx,
			    "%s/" VM_LIST ": it was changed, and is kept as " EDITED_VM_LIST,
			    change->home);
	return r;
}

static int edit_list(const struct change *change)
{
	_cleanup_mapping_ struct mapping stock = { 0 };
	_cleanup_buffer_ struct buffer list = { 0 };
	int r = stock_is_aside(change->home, change->diversion->present)
			? keep_changes(change)
			: put_same(change, AT_STOCK, AT_LIST);

	if (r < 0)
		return r;
	r = set_diversion(change, true);
	if (r < 0)
		return r;
	r = jdk_files_map(change->files, STOCK_VM_LIST, &stock);
	if (r < 0)
		return log_errno(change->ctx, r, path_of(change->home, AT_STOCK).text);
	write_list(stock.bytes, &list);
	return list.failed ? -ENOMEM : put_file(change, AT_LIST, buffer_span(&list));
}

/* The stock list has gone, either with its JDK or by itself. */
static int restore_from_body(const struct change *change)
{
	_cleanup_mapping_ struct mapping image = { 0 };
	_cleanup_mapping_ struct mapping list = { 0 };
	int r = jdk_files_map(change->files, "lib/modules", &image);

	if (r < 0)
		return r == -ENOENT ? take_out(change, AT_LIST)
				    : log_errno(change->ctx, r, change->home);
	r = mapping_open(path_of(change->home, AT_LIST).text, &list);
	return r < 0 ? log_errno(change->ctx, r, change->home)
		     : put_file(change, AT_LIST, body_of(list.bytes));
}

static int restore_list(const struct change *change)
{
	int r = keep_changes(change);

	if (r >= 0 && stock_is_aside(change->home, change->diversion->present))
		r = file_exists(path_of(change->home, AT_STOCK).text)
			    ? put_same(change, AT_LIST, AT_STOCK)
			    : restore_from_body(change);
	if (r < 0)
		return r;
	r = set_diversion(change, false);
	return r < 0 ? r : take_out(change, AT_STOCK);
}

static int remove_shim(const struct change *change)
{
	return switch_has_shim(change->home) ? take_out(change, AT_SHIM) : 0;
}

static int put_library(const struct change *change, const struct switch_parts *parts)
{
	const struct host_path directory = path_of(change->home, AT_DIRECTORY);
	int r;

	if ((mkdir(directory.text, 0755) < 0 && errno != EEXIST) || chmod(directory.text, 0755) < 0)
		return log_errno(change->ctx, last_error(), directory.text);
	r = put_file(change, AT_LIBRARY, parts->library.bytes);
	if (r < 0)
		return r;
	r = put_symlink(change, AT_LIBRARY_LINK, FORWARD_NAME);
	return r < 0 ? r : put_symlink(change, AT_HELPER, parts->helper);
}

static int turn_on(const struct change *change, const struct switch_parts *parts)
{
	bool by_shim = parts->shim.bytes.size > 0;
	int r = put_library(change, parts);

	if (r < 0)
		return r;
	r = by_shim ? put_file(change, AT_SHIM, parts->shim.bytes) : edit_list(change);
	if (r < 0)
		return r;
	return by_shim ? restore_list(change) : remove_shim(change);
}

static int turn_off(const struct change *change)
{
	const struct host_path directory = path_of(change->home, AT_DIRECTORY);
	bool in_use = switch_has_edited_list(change->home) || switch_has_shim(change->home);
	int r = take_out(change, AT_HELPER);

	if (r < 0)
		return r;
	r = restore_list(change);
	if (r < 0)
		return r;
	r = remove_shim(change);
	if (r < 0)
		return r;
	if (in_use)
		nanosleep(&grace, NULL);
	r = take_out(change, AT_LIBRARY_LINK);
	if (r >= 0)
		r = take_out(change, AT_LIBRARY);
	/* Whatever else has been put there stays. */
	if (r < 0 || rmdir(directory.text) == 0 || errno == ENOENT || errno == ENOTEMPTY)
		return r;
	return log_errno(change->ctx, last_error(), directory.text);
}

int switch_set(const struct context *ctx, const struct jdk_files *files,
	       const struct switch_parts *parts, const struct diversion *diversion)
{
	const struct change change = { ctx, files, files->home, diversion };
	_cleanup_lock_ struct lock lock = { 0 };
	int r = lock_place(&change, AT_DIRECTORY, &lock);

	for (enum place place = AT_DIRECTORY + 1; r >= 0 && place < PLACE_COUNT; place++)
		r = lock_tidy(ctx, path_of(files->home, place).text);
	if (r < 0)
		return r;
	return parts->library.bytes.size > 0 ? turn_on(&change, parts) : turn_off(&change);
}
