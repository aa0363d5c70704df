/* The plan for the class databases of a system's ext directories. */
#include "base/path.h"
#include "base/text.h"
#include "classdb/write/catalog.h"
#include "classdb/write/index.h"
#include "system/owner.h"
#include "system/plan.h"

/* In place of an owner: rpm's lists cannot be read, but a package's drop-in named the directory. */
#define NOTE_DROP_IN "drop-in"

struct ext_directory {
	struct topic topic;
	const struct system *system;
	char *host;
	char *database;
	const struct ledger_entry *entry; /* or NULL */
};

static void ext_directory_release(struct ext_directory *directory)
{
	free(directory->host);
	free(directory->database);
}

/* Gives -ENOENT, without logging it, if there is none. */
static int open_directory(const char *path, struct ext_directory *directory)
{
	const struct system *system = directory->system;
	int r = root_resolve(&system->root, path, &directory->host);

	if (r < 0)
		return r == -ENOENT ? r : log_errno(system->ctx, r, path);
	directory->topic.subject = directory->topic.path =
		root_inside(&system->root, directory->host);
	directory->entry = ledger_find(&system->ledger, LEDGER_DATABASE, directory->topic.path);
	directory->database = path_join(directory->host, CLASSDB_NAME);
	return directory->database ? 0 : -ENOMEM;
}

/* Who may take the directory away. Nobody may if the administrator has asked for it. */
static int find_owner(const struct ext_directory *directory, const char *configured,
		      struct owner_note *note)
{
	const struct system *system = directory->system;
	struct owner owner = { 0 };

	if (!config_names_directory(&system->config, configured, false) &&
	    owners_find(&system->root, &directory->topic.path, 1, &owner) < 0)
		return -ENOMEM;
	*note = owner.manager == MANAGER_UNKNOWN &&
				config_names_directory(&system->config, configured, true)
			? (struct owner_note){ NOTE_DROP_IN }
			: owner_note(&owner);
	return 0;
}

/* A database that was there before refresh came is kept current, but stays somebody else's. */
static int plan_entry(const struct ext_directory *directory, const char *configured, bool stale)
{
	const struct ledger_entry *entry = directory->entry;
	struct owner_note note;

	if (entry ? !stale && *entry->note
		  : file_exists(directory->database) && !directory->system->ledger.was_damaged)
		return 0;
	/* The lists are long, and what they have said of a package's directory stays true. */
	if (entry && starts_with(entry->note, "dpkg") &&
	    !config_names_directory(&directory->system->config, configured, false))
		return 0;
	if (find_owner(directory, configured, &note) < 0)
		return -ENOMEM;
	/* A package that has just left must still be known to have been there. */
	if (!entry || !*entry->note ||
	    (!streq(note.text, "none") && !streq(note.text, entry->note)))
		plan_enter(&directory->topic, LEDGER_DATABASE, note.text);
	return 0;
}

static int plan_index(const struct ext_directory *directory, const char *configured)
{
	const struct system *system = directory->system;
	const struct topic *topic = &directory->topic;
	_cleanup_strings_ struct strings changes = { 0 };
	struct index_request request = { directory->database, directory->host,
					 .rebuild_follows =
						 system->request.access == SYSTEM_WRITE };
	int r = system_complete_index(system, &request);

	if (r < 0)
		return r;
	r = file_exists(directory->database) || !is_directory(directory->host)
		    ? index_check(system->ctx, &request, &changes)
		    : strings_add(&changes, "has no database");
	if (r < 0)
		return r;
	r = plan_entry(directory, configured, changes.count > 0);
	if (r < 0)
		return r;

	topic->plan->footprint.databases += file_size(directory->database);
	if (changes.count > 1)
		plan_mend(topic, ACTION_INDEX, "%s, and %zu more", changes.items[0],
			  changes.count - 1);
	else if (changes.count == 1)
		plan_mend(topic, ACTION_INDEX, "%s", changes.items[0]);
	else
		plan_add(topic,
			 (struct step){ .action = lock_exists(directory->database) ? ACTION_INDEX
										   : ACTION_NONE },
			 "indexed");
	return 0;
}

/* Whether indexing could make the database again, and no package has one of that name. */
static int is_disposable(const struct ext_directory *directory, bool *disposable)
{
	const struct system *system = directory->system;
	const char *path = root_inside(&system->root, directory->database);
	_cleanup_catalog_ struct catalog catalog = { 0 };
	_cleanup_sql_ struct sql sql = { 0 };
	struct owner owner;
	int r = owners_find(&system->root, &path, 1, &owner);

	*disposable = false;
	if (r < 0 || owner_is_package(&owner) || is_symlink(directory->database))
		return r;
	r = catalog_init(system->ctx, &catalog, directory->database);
	if (r < 0)
		return r;
	r = catalog_load(&catalog, directory->database, LOAD_FILES, &sql);
	*disposable = r >= 0 ? catalog.bindings.count == 0
			     : r == -EBADMSG || r == -ENOEXEC || r == -ENOENT;
	return r == -ENOMEM ? r : 0;
}

static int plan_removal(const struct ext_directory *directory)
{
	const struct topic *topic = &directory->topic;
	const char *note = directory->entry->note;
	bool disposable, let_go;
	int r = is_disposable(directory, &disposable);

	if (r < 0)
		return r;
	if (owner_has_let_go(&directory->system->root, note, topic->path, &let_go) < 0)
		return -ENOMEM;
	if (disposable) {
		topic->plan->footprint.databases += file_size(directory->database);
		plan_mend(topic, ACTION_REMOVE_DATABASE, "its database is no longer wanted");
	}
	if (let_go || (streq(note, NOTE_DROP_IN) && !directory->system->request.remove))
		plan_add(topic, (struct step){ .action = ACTION_PRUNE, .note = (char *)note },
			 NULL);
	plan_forget(topic, LEDGER_DATABASE);
	return 0;
}

/* Whether its package is gone, and could not take the directory along because of our database. */
static int is_abandoned(const struct ext_directory *directory, const char *configured,
			bool *abandoned)
{
	const struct system *system = directory->system;
	_cleanup_strings_ struct strings names = { 0 };

	*abandoned = false;
	if (!directory->entry || config_names_directory(&system->config, configured, false))
		return 0;
	if (directory_list(directory->host, &names) == -ENOMEM)
		return -ENOMEM;
	for (size_t i = 0; i < names.count; i++)
		if (!streq(names.items[i], CLASSDB_NAME) &&
		    !starts_with(names.items[i], "." CLASSDB_NAME "."))
			return 0;
	return owner_has_let_go(&system->root, directory->entry->note, directory->topic.path,
				abandoned);
}

static int plan_configured(struct ext_directory *directory, const char *configured,
			   struct strings *seen)
{
	const struct system *system = directory->system;
	bool exposed, abandoned;
	int r = open_directory(configured, directory);

	if (r < 0)
		return r == -ENOENT ? 0 : r;
	/* Two names of one directory. */
	if (strings_contain(seen, directory->topic.path))
		return 0;
	if (strings_add(seen, directory->topic.path) < 0)
		return -ENOMEM;

	r = root_is_exposed(&system->root, configured, &exposed);
	if (r < 0)
		return log_errno(system->ctx, r, configured);
	if (exposed) {
		log_warning(system->ctx, "%s: " EXPOSED_TEXT "; its owner can run 'jvmdb index'",
			    configured);
		plan_note(&directory->topic, HEALTH_SKIPPED, EXPOSED_TEXT);
		return 0;
	}
	r = is_abandoned(directory, configured, &abandoned);
	if (r < 0)
		return r;
	return abandoned ? plan_removal(directory) : plan_index(directory, configured);
}

static int plan_unconfigured(struct ext_directory *directory, const char *path)
{
	const struct topic entered = directory->topic;
	bool exposed;
	int r = open_directory(path, directory);

	/* The name may have become a link to a directory that is wanted. */
	if (r == -ENOENT || (r >= 0 && !streq(directory->topic.path, path))) {
		plan_forget(&entered, LEDGER_DATABASE);
		return 0;
	}
	if (r < 0)
		return r;
	r = root_is_exposed(&directory->system->root, path, &exposed);
	if (r < 0)
		return log_errno(directory->system->ctx, r, path);
	if (!exposed)
		return plan_removal(directory);
	plan_note(&entered, HEALTH_SKIPPED, EXPOSED_TEXT);
	return 0;
}

int plan_directories(const struct system *system, struct plan *plan)
{
	const struct strings *configured = &system->config.directories;
	_cleanup_strings_ struct strings seen = { 0 };

	for (size_t i = 0; i < configured->count; i++) {
		const char *path = configured->items[i];
		_cleanup_(ext_directory_release) struct ext_directory directory = {
			{ plan, JOB_CLASSDB, path, path }, .system = system
		};

		plan_settle(&directory.topic, plan_configured(&directory, path, &seen));
	}
	for (size_t i = 0; system_may_undo(system) && i < system->ledger.entries.count; i++) {
		const struct ledger_entry *entry = &system->ledger.entries.items[i];
		_cleanup_(ext_directory_release) struct ext_directory directory = {
			{ plan, JOB_CLASSDB, entry->path, entry->path }, .system = system
		};

		if (entry->kind == LEDGER_DATABASE && !strings_contain(&seen, entry->path) &&
		    !plan->failed)
			plan_settle(&directory.topic, plan_unconfigured(&directory, entry->path));
	}
	plan_quietly(&(struct topic){ plan, JOB_CLASSDB, "the search path", NULL }, ACTION_PUBLISH);
	return plan_status(plan);
}
