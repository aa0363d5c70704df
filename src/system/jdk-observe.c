/* Gathers the facts of one JDK. */
#include <stdio.h>

#include "base/path.h"
#include "base/text.h"
#include "jdk/switch.h"
#include "jmods/notice.h"
#include "jmods/record/prove.h"
#include "jmods/wrap.h"
#include "system/jdk-facts.h"

/* Those of a JDK that refresh writes in. */
static const char *const directories[] = { "", "bin/", "lib/", "jmods/" };

enum {
	DIRECTORY_COUNT = ARRAY_SIZE(directories),
	MAX_DEPTH = 8,
};

enum watched_file {
	FILE_IMAGE,
	FILE_JMOD,
	FILE_RECORD,
	FILE_JLINK,
	FILE_STOCK,
	FILE_COUNT,
};

struct observer {
	const struct system *system;
	const struct jdk_wishes *wishes;
	struct jdk_facts *facts;
	const char *path;
	char *host;
	char *outer_record;                 /* NULL unless it is under apk */
	char *directories[DIRECTORY_COUNT]; /* on the host, or NULL */
	char *paths[FILE_COUNT];            /* the system's own */
	bool present[FILE_COUNT];
	struct owner owners[FILE_COUNT];
	struct install install; /* shallow: listing the classes would be most of a refresh */
	struct packaged packaged;
};

static void observer_release(struct observer *observer)
{
	packaged_release(&observer->packaged);
	install_close(&observer->install);
	for (size_t i = 0; i < FILE_COUNT; i++)
		free(observer->paths[i]);
	for (size_t i = 0; i < DIRECTORY_COUNT; i++)
		free(observer->directories[i]);
	free(observer->host);
	free(observer->outer_record);
}

static int resolve_directories(struct observer *observer)
{
	for (size_t i = 0; i < DIRECTORY_COUNT; i++) {
		_cleanup_free_ char *path = path_join(observer->path, directories[i]);
		int r = path ? root_resolve(&observer->system->root, path,
					    &observer->directories[i])
			     : -ENOMEM;

		if (r < 0 && r != -ENOENT && r != -ENOTDIR)
			return log_errno(observer->system->ctx, r, path);
	}
	return 0;
}

struct host_path {
	char text[PATH_MAX];
};

/* NAME is in one of DIRECTORIES. If that is not there, the path is one that leads nowhere. */
static struct host_path host_path(const struct observer *observer, const char *name)
{
	struct host_path path = { "/dev/null/absent" };

	for (size_t i = 0; i < DIRECTORY_COUNT; i++)
		if (observer->directories[i] && path_name(name) == name + strlen(directories[i]) &&
		    starts_with(name, directories[i]))
			snprintf(path.text, sizeof(path.text), "%s/%s", observer->directories[i],
				 path_name(name));
	return path;
}

static bool has_file(const struct observer *observer, const char *name)
{
	return file_exists(host_path(observer, name).text);
}

static bool has_lock(const struct observer *observer, const char *name)
{
	return lock_exists(host_path(observer, name).text);
}

static int find_exposure(const struct observer *observer, bool *exposed)
{
	*exposed = false;
	for (size_t i = 0; !*exposed && i < DIRECTORY_COUNT; i++) {
		_cleanup_free_ char *path = path_join(observer->path, directories[i]);
		int r = path ? root_is_exposed(&observer->system->root, path, exposed) : -ENOMEM;

		if (r < 0)
			return log_errno(observer->system->ctx, r, observer->path);
	}
	return 0;
}

static int find_presence(struct observer *observer)
{
	const struct system *system = observer->system;
	struct jdk_facts *facts = observer->facts;
	_cleanup_mapping_ struct mapping image = { 0 };
	bool exposed;
	int r = root_resolve(&system->root, observer->path, &observer->host);

	facts->presence = JDK_GONE;
	if (r < 0)
		return r == -ENOENT || r == -ENOTDIR ? 0
						     : log_errno(system->ctx, r, observer->path);
	/* The name may have become a link to a JDK that is known by its own. */
	if (!streq(root_inside(&system->root, observer->host), observer->path) ||
	    !is_directory(observer->host))
		return 0;
	r = find_exposure(observer, &exposed);
	if (r < 0)
		return r;

	r = root_map(&system->root, observer->paths[FILE_IMAGE], &image);
	if (r == -ENOMEM)
		return r;
	if (exposed)
		facts->presence = JDK_EXPOSED;
	else if (r == -ENOENT || r == -ENOTDIR)
		facts->presence = JDK_NO_IMAGE;
	else if (r >= 0 && jimage_check_version(image.bytes, &facts->why) == -EPROTONOSUPPORT)
		facts->presence = JDK_TOO_NEW;
	else
		facts->presence = JDK_WHOLE;
	return 0;
}

/* All that can be told without reading the image. */
static void observe_files(struct observer *observer, const char *const *names)
{
	struct jdk_facts *facts = observer->facts;
	const struct host_path record = host_path(observer, names[FILE_RECORD]);
	const struct host_path within = host_path(observer, "lib/" LOCAL_RECORD_NAME);
	const char *local = observer->outer_record ? observer->outer_record : within.text;

	for (size_t i = 0; i < FILE_COUNT; i++)
		observer->present[i] = has_file(observer, names[i]);
	facts->has_jlink = observer->present[FILE_JLINK];
	if (observer->present[FILE_JMOD])
		facts->jmods = has_file(observer, "jmods/" STAMP_NAME) ? PACKAGED_STALE
								       : PACKAGED_ORIGINAL;

	facts->has_notice =
		has_file(observer, NOTICE_NAME) || has_file(observer, LOCAL_NOTICE_NAME);
	facts->killed = has_lock(observer, "jmods") || has_lock(observer, LOCAL_NOTICE_NAME) ||
			lock_exists(record.text) || lock_exists(local);
	facts->local_superseded = file_exists(record.text) && file_exists(local);
	facts->record_is_local = !file_exists(record.text) && file_exists(local);
	facts->record_size = file_size(facts->record_is_local ? local : record.text);
	if (file_exists(record.text) || facts->record_is_local)
		facts->record = RECORD_OF_OTHER_BUILD;

	facts->wrapped = true;
	for (const struct launcher *each = launchers; each < launchers + LAUNCHER_COUNT; each++) {
		facts->wrapped &= !has_file(observer, each->path) ||
				  is_wrapper(host_path(observer, each->path).text);
		facts->local_superseded |=
			has_file(observer, each->stock) && has_file(observer, each->local_stock);
		facts->killed |= has_lock(observer, each->path) ||
				 has_lock(observer, each->stock) ||
				 has_lock(observer, each->local_stock);
	}
}

static int open_install(const struct observer *observer, bool shallow, struct install *install)
{
	const struct install_request request = {
		.place = { observer->host, observer->system->root.directory },
		.shallow = shallow,
	};

	return install_open(observer->system->ctx, &request, install);
}

static int observe_jmods(struct observer *observer)
{
	struct jdk_facts *facts = observer->facts;
	const struct packaged *packaged = &observer->packaged;
	int r = open_install(observer, true, &observer->install);

	if (r < 0)
		return r;
	r = packaged_scan(&observer->install, NULL, &observer->packaged);
	if (r < 0)
		return r;
	facts->jmods = packaged->state;
	snprintf(facts->lacking, sizeof(facts->lacking), "%s",
		 packaged->lacking ? packaged->lacking : "");
	facts->has_leftovers = packaged->state == PACKAGED_ABSENT &&
			       (packaged->real.count > 0 ||
				(packaged->extra.count == 0 && file_exists(packaged->path)));
	return 0;
}

static int compare_with_jmods(const struct observer *observer, const struct record *record,
			      bool *same)
{
	_cleanup_strings_ struct strings paths = { 0 };
	int r;

	*same = false;
	if (!packaged_are_whole(&observer->packaged))
		return 0;
	r = packaged_paths(&observer->install, &observer->packaged, &paths);
	return r < 0 ? r : record_is_of(&observer->install, record, &paths, same);
}

static int digest_record(const struct observer *observer)
{
	struct digest digest;
	int r = digest_path(observer->install.record_path, &digest);

	if (r < 0)
		return log_errno(observer->system->ctx, r, observer->install.record_path);
	hex_encode(HASH_SPAN(digest), observer->facts->record_digest);
	return 0;
}

static int observe_record(struct observer *observer)
{
	struct jdk_facts *facts = observer->facts;
	_cleanup_install_ struct install whole = { 0 };
	/* Without the jmods, all of it has to be sound. */
	_cleanup_record_ struct record record = { .is_outline =
							  packaged_are_whole(&observer->packaged) };
	struct cause cause;
	bool same;
	int r = record_load(&observer->install, &record, &cause);

	if (r < 0) {
		facts->record = RECORD_UNREADABLE;
		cause_format(&facts->why, "%s: %s", observer->install.record_path, cause.text);
		return r == -ENOMEM ? r : 0;
	}
	facts->record_holds_debug = record_holds_debug(&observer->install, &record);
	facts->record_omits_debug = record_omits_debug(&record);
	for (size_t i = 0; i < record.modules.count; i++)
		facts->jmods_size += record.modules.items[i].rows.file_size;

	r = observer->wishes->restore ? digest_record(observer) : 0;
	if (r < 0)
		return r;
	r = compare_with_jmods(observer, &record, &same);
	facts->record = RECORD_OF_JMODS;
	if (r < 0 || same)
		return r;
	r = open_install(observer, false, &whole);
	if (r < 0)
		return r;
	r = record_fits_image(&whole, &record, &same);
	facts->record = same ? RECORD_OF_IMAGE : RECORD_OF_OTHER_BUILD;
	return r;
}

/* The usual case, in which the package manager's long lists can tell nothing new. */
static bool is_at_rest(const struct observer *observer)
{
	const struct jdk_facts *facts = observer->facts;
	const char *note = facts->notes[LEDGER_RECORD];

	if (observer->wishes->wrap || facts->notes[LEDGER_WRAPPED] ||
	    facts->notes[LEDGER_STRIPPED] || facts->under_apk)
		return false;
	if (facts->notes[LEDGER_RESTORED])
		return observer->wishes->restore && !note && facts->presence == JDK_WHOLE &&
		       facts->jmods == PACKAGED_RESTORED;
	if (!note)
		return facts->jmods == PACKAGED_ABSENT && facts->record == RECORD_ABSENT;
	return *note && (facts->record_is_local || !streq(note, "pacman")) &&
	       facts->record == RECORD_OF_JMODS && !facts->record_holds_debug &&
	       observer->wishes->record && !observer->wishes->strip;
}

/* A package that was stripped when it was built has put its own files over those of refresh. */
static bool is_taken_over(const struct observer *observer, enum ledger_kind kind)
{
	const struct host_path jlink = host_path(observer, launchers[LAUNCHER_JLINK].path);

	return has_file(observer, NOTICE_NAME) &&
	       (kind != LEDGER_WRAPPED ||
		(is_wrapper(jlink.text) && !is_wrapper_of_refresh(jlink.text)));
}

/* Under rpm, all that is there and is not in the ledger is taken for a package's. */
static bool is_packaged(const struct observer *observer, enum watched_file file,
			enum ledger_kind kind)
{
	const struct owner *owner = &observer->owners[file];

	return observer->present[file] &&
	       (owner_is_package(owner) ||
		(owner->manager == MANAGER_UNKNOWN &&
		 (!observer->facts->notes[kind] || is_taken_over(observer, kind))));
}

static int observe_owners(struct observer *observer)
{
	struct jdk_facts *facts = observer->facts;
	const struct owner *owners = observer->owners;
	int r = owners_find(&observer->system->root, (const char *const *)observer->paths,
			    FILE_COUNT, observer->owners);

	facts->owner = owner_note(&owners[FILE_JMOD]);
	facts->owned = owner_is_package(&owners[FILE_JMOD]);
	facts->record_is_packaged = is_packaged(observer, FILE_RECORD, LEDGER_RECORD);
	facts->stock_is_packaged = is_packaged(observer, FILE_STOCK, LEDGER_WRAPPED);
	facts->needs_local_names = facts->under_apk || owners[FILE_IMAGE].manager == MANAGER_PACMAN;
	return r;
}

/* Each of our hidden files starts with one of the first two, and so do the locks of the others. */
static bool is_named_as_ours(const char *name)
{
	return starts_with(name, ".j") || starts_with(name, "..j") ||
	       starts_with(name, RECORD_NAME) || starts_with(name, NOTICE_NAME);
}

/* Whether a directory holds no file but those that jvmdb puts in a JDK. */
static int holds_only_ours(const char *home, const char *directory, unsigned depth, bool *only_ours)
{
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_stamp_ struct stamp stamp = { 0 };
	int r = stamp_load(&silent_context, directory, &stamp);

	if (r == -ENOMEM || (r = directory_list(directory, &names)) == -ENOMEM)
		return r;
	*only_ours = r >= 0 && depth < MAX_DEPTH;
	for (size_t i = 0; *only_ours && i < names.count; i++) {
		const char *name = names.items[i];
		_cleanup_free_ char *path = path_join(directory, name);

		if (!path)
			return -ENOMEM;
		if (is_named_as_ours(name) || switch_has_file(home, path))
			continue;
		r = is_directory(path) && !is_symlink(path)
			    ? holds_only_ours(home, path, depth + 1, only_ours)
			    : stamp_covers(&stamp, directory, name, only_ours);
		if (r < 0)
			return r;
	}
	return 0;
}

/* For want of a note that names the package: jlink has gone with the jmods, from a packaged JDK. */
static bool jlink_has_left_too(const struct observer *observer)
{
	const struct jdk_facts *facts = observer->facts;
	const char *note =
		facts->notes[facts->notes[LEDGER_RECORD] ? LEDGER_RECORD : LEDGER_WRAPPED];

	return facts->presence == JDK_WHOLE && note && (!*note || streq(note, "unknown")) &&
	       !facts->notes[LEDGER_STRIPPED] && !facts->has_jlink &&
	       !owner_is_package(&observer->owners[FILE_JLINK]) &&
	       observer->owners[FILE_IMAGE].manager != MANAGER_NONE;
}

static int observe_purge(const struct observer *observer)
{
	struct jdk_facts *facts = observer->facts;

	if (facts->owned || facts->jmods == PACKAGED_ORIGINAL)
		return 0;
	if (facts->presence == JDK_NO_IMAGE && !owner_is_package(&observer->owners[FILE_IMAGE]) &&
	    holds_only_ours(observer->host, observer->host, 0, &facts->is_husk) < 0)
		return -ENOMEM;
	facts->purged = facts->is_husk || jlink_has_left_too(observer);
	for (enum ledger_kind kind = LEDGER_WRAPPED; !facts->purged && kind <= LEDGER_RECORD;
	     kind++)
		if (facts->notes[kind] &&
		    owner_has_let_go(&observer->system->root, facts->notes[kind],
				     observer->paths[FILE_JMOD], &facts->purged) < 0)
			return -ENOMEM;
	return 0;
}

/* A record of new jmods against an old image is void once the upgrade ends, and they with it. */
static int observe_upgrade(const struct observer *observer)
{
	struct jdk_facts *facts = observer->facts;
	_cleanup_install_ struct install whole = { 0 };
	bool same;
	int r;

	if (!packaged_are_whole(&observer->packaged) ||
	    (!observer->wishes->strip &&
	     (!observer->wishes->record || facts->record == RECORD_OF_JMODS)))
		return 0;
	r = owners_are_in_flux(&observer->system->root, &observer->owners[FILE_JMOD],
			       &observer->owners[FILE_IMAGE], &facts->half_upgraded);
	if (r < 0 || facts->half_upgraded)
		return r;
	r = open_install(observer, false, &whole);
	if (r < 0)
		return r;
	r = packaged_is_of_image(&whole, &same);
	facts->half_upgraded = !same;
	return r;
}

static int observe_whole(struct observer *observer)
{
	int r = observe_jmods(observer);

	return r < 0 || observer->facts->record == RECORD_ABSENT ? r : observe_record(observer);
}

int jdk_observe(const struct system *system, const char *path, const struct jdk_wishes *wishes,
		struct jdk_facts *facts)
{
	const char *const names[FILE_COUNT] = {
		[FILE_IMAGE] = "lib/modules",
		[FILE_JMOD] = "jmods/" BASE_JMOD,
		[FILE_RECORD] = "lib/" RECORD_NAME,
		[FILE_JLINK] = launchers[LAUNCHER_JLINK].path,
		[FILE_STOCK] = launchers[LAUNCHER_JLINK].stock,
	};
	_cleanup_(observer_release) struct observer observer = { system, wishes, facts,
								 .path = path };
	int r;

	*facts = (struct jdk_facts){ .ledger_lost = system->ledger.was_damaged };
	for (enum ledger_kind kind = LEDGER_WRAPPED; kind < LEDGER_KIND_COUNT; kind++) {
		const struct ledger_entry *entry = ledger_find(&system->ledger, kind, path);

		facts->notes[kind] = entry ? entry->note : NULL;
	}
	for (size_t i = 0; i < FILE_COUNT; i++)
		if (!(observer.paths[i] = path_join(path, names[i])))
			return -ENOMEM;

	if (system_outer_record(system, path, &observer.outer_record) < 0)
		return -ENOMEM;
	facts->under_apk = observer.outer_record != NULL;

	r = find_presence(&observer);
	if (r >= 0 && facts->presence == JDK_GONE && facts->under_apk)
		return observe_owners(&observer);
	if (r < 0 || facts->presence == JDK_GONE || facts->presence == JDK_EXPOSED)
		return r;
	r = resolve_directories(&observer);
	if (r < 0)
		return r;
	observe_files(&observer, names);
	r = facts->presence == JDK_WHOLE ? observe_whole(&observer) : 0;
	if (r < 0 || is_at_rest(&observer))
		return r;
	if (observe_owners(&observer) < 0 || observe_purge(&observer) < 0)
		return -ENOMEM;
	return observe_upgrade(&observer);
}
