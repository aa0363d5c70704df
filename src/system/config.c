#include "system/config.h"

#include <strings.h>

#include "base/path.h"
#include "base/size.h"
#include "base/text.h"
#include "cds/cache/cache.h"
#include "system/ini.h"

#define MAIN_FILE "/etc/jvmdb/jvmdb.conf"
#define LOCAL_DROP_INS "/etc/jvmdb/conf.d"
#define PACKAGED_DROP_INS "/usr/share/jvmdb/conf.d"
#define APPLICATION "application"

enum {
	DEFAULT_TIME_LIMIT = 120,
	MAX_TIME_LIMIT = 24 * 60 * 60,
};

enum type {
	TYPE_OFF, /* a yes or no, stored as its opposite */
	TYPE_ON,
	TYPE_SECONDS,
	TYPE_SIZE,
	TYPE_TEXT,
	TYPE_PATH,
	TYPE_TEXTS, /* this and the rest are lists, which an empty value empties */
	TYPE_WORDS, /* the same, with several on a line */
	TYPE_PATHS,
	TYPE_CLASS_PATH,
};

#define GLOBAL(field) offsetof(struct config, field)
#define OWN(field) offsetof(struct application, field)

static const struct key {
	const char *section;
	const char *name;
	enum type type;
	enum referent referent;
	size_t offset;
} keys[] = {
	{ "jvmdb", "enabled", TYPE_OFF, NAMES_NOTHING, GLOBAL(disabled) },
	{ "classdb", "directory", TYPE_PATHS, NAMES_DIRECTORY, GLOBAL(directories) },
	{ "classdb", "recursive", TYPE_PATHS, NAMES_DIRECTORY, GLOBAL(recursive) },
	{ "classdb", "nested", TYPE_PATHS, NAMES_DIRECTORY, GLOBAL(nested) },
	{ "jmods", "record", TYPE_OFF, NAMES_NOTHING, GLOBAL(no_record) },
	{ "jmods", "no-debug", TYPE_ON, NAMES_NOTHING, GLOBAL(no_debug) },
	{ "jmods", "jdk", TYPE_PATHS, NAMES_JDK, GLOBAL(jdks) },
	{ "jmods", "strip", TYPE_PATHS, NAMES_KNOWN_JDKS, GLOBAL(strip) },
	{ "jmods", "wrap", TYPE_PATHS, NAMES_KNOWN_JDKS, GLOBAL(wrap) },
	{ "jmods", "restore", TYPE_PATHS, NAMES_KNOWN_JDKS, GLOBAL(restore) },
	{ "cds", "enable", TYPE_PATHS, NAMES_JDKS, GLOBAL(enable) },
	{ "cds", "exclude-user", TYPE_WORDS, NAMES_USER, GLOBAL(exclusions.users) },
	{ "cds", "exclude-program", TYPE_WORDS, NAMES_PROGRAM, GLOBAL(exclusions.programs) },
	{ "cds", "user", TYPE_TEXT, NAMES_USER, GLOBAL(user) },
	{ "cds", "time-limit", TYPE_SECONDS, NAMES_NOTHING, GLOBAL(time_limit) },
	{ "cds", "cache-limit", TYPE_SIZE, NAMES_NOTHING, GLOBAL(cache_limit) },
	{ APPLICATION, "enabled", TYPE_OFF, NAMES_NOTHING, OWN(disabled) },
	{ APPLICATION, "class-path", TYPE_CLASS_PATH, NAMES_JAR, OWN(class_path) },
	{ APPLICATION, "main-class", TYPE_TEXT, NAMES_NOTHING, OWN(main_class) },
	{ APPLICATION, "jar", TYPE_PATH, NAMES_NOTHING, OWN(jar) },
	{ APPLICATION, "class-list", TYPE_PATH, NAMES_NOTHING, OWN(class_list) },
	{ APPLICATION, "option", TYPE_TEXTS, NAMES_NOTHING, OWN(options) },
	{ APPLICATION, "jdk", TYPE_PATH, NAMES_NOTHING, OWN(jdk) },
};

static int set_switch(bool *field, bool opposite, const char *value, struct cause *cause)
{
	static const char *const words[] = { "yes", "no", "true", "false", "on", "off", "1", "0" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (strcasecmp(value, words[i]) == 0) {
			*field = (i % 2 == 0) != opposite;
			return 0;
		}
	}
	return cause_set(cause, -EINVAL, "expected yes or no, not '%s'", value);
}

static int set_seconds(unsigned *seconds, const char *value, struct cause *cause)
{
	char *end;
	long number = strtol(value, &end, 10);

	if (*end || number < 1 || number > MAX_TIME_LIMIT)
		return cause_set(cause, -EINVAL, "expected seconds from 1 to %d, not '%s'",
				 MAX_TIME_LIMIT, value);
	*seconds = (unsigned)number;
	return 0;
}

static int check_path(const char *path, struct cause *cause)
{
	return path[0] == '/'
		       ? 0
		       : cause_set(cause, -EINVAL,
				   "expected an absolute path with no quotes, not '%s'", path);
}

static int add_paths(struct strings *list, const char *value, char separator, struct cause *cause)
{
	for (struct span rest = span_of(value); rest.size > 0;) {
		struct span path = span_trim(span_split(&rest, separator));
		int r;

		while (path.size > 1 && span_ends_with(path, "/"))
			path.size--;
		if (path.size == 0)
			continue;
		r = strings_take(list, span_dup(path));
		if (r < 0)
			return r;
		r = check_path(list->items[list->count - 1], cause);
		if (r < 0)
			return r;
	}
	return 0;
}

/* Commas part them, and so do spaces, except within a path. */
static int add_words(struct strings *list, const char *value, struct cause *cause)
{
	if (strpbrk(value, "\"'"))
		return cause_set(cause, -EINVAL, "expected names with no quotes, not '%s'", value);
	for (const char *word = value; *(word += strspn(word, ", \t"));) {
		size_t length = strcspn(word, word[0] == '/' ? "," : ", \t");
		const char *next_path = strstr(word, " /");

		if (next_path)
			length = MIN(length, (size_t)(next_path - word));
		if (strings_take(list, span_dup(span_trim(span_slice(span_of(word), 0, length)))) <
		    0)
			return -ENOMEM;
		word += length;
	}
	return 0;
}

static int set_value(void *field, enum type type, const char *value, struct cause *cause)
{
	char **text = field;

	switch (type) {
	case TYPE_OFF:
	case TYPE_ON:
		return set_switch(field, type == TYPE_OFF, value, cause);
	case TYPE_SIZE:
		return size_parse(value, field, cause);
	case TYPE_SECONDS:
		return set_seconds(field, value, cause);
	case TYPE_TEXT:
	case TYPE_PATH:
		free(*text);
		*text = value[0] ? strdup(value) : NULL;
		if (!*text)
			return value[0] ? -ENOMEM : 0;
		return type == TYPE_PATH ? check_path(value, cause) : 0;
	default:
		if (!value[0])
			strings_release(field);
		if (type == TYPE_WORDS)
			return add_words(field, value, cause);
		if (type == TYPE_TEXTS && value[0])
			return strings_add(field, value);
		return add_paths(field, value, type == TYPE_CLASS_PATH ? ':' : '\0', cause);
	}
}

static struct application *find_application(const struct config *config, struct span name)
{
	for (size_t i = 0; i < config->applications.count; i++)
		if (span_is(name, config->applications.items[i].name))
			return &config->applications.items[i];
	return NULL;
}

const struct application *config_application(const struct config *config, const char *name)
{
	return find_application(config, span_of(name));
}

static struct application *application_named(struct config *config, struct span name)
{
	struct application *added = find_application(config, name);

	if (added)
		return added;
	added = ARRAY_ADD(&config->applications);
	if (added)
		added->name = span_dup(name);
	return added && added->name ? added : NULL;
}

struct reader {
	struct config *config;
	const char *file;
};

static void reference_release(struct reference *reference)
{
	free(reference->text);
	free(reference->file);
}

/* Drops the references of a value that a later line has replaced. */
static void forget_references(struct config *config, const struct key *key, const char *application)
{
	size_t kept = 0;

	for (size_t i = 0; i < config->references.count; i++) {
		struct reference *reference = &config->references.items[i];

		if (reference->key == key->name && reference->application == application)
			reference_release(reference);
		else
			config->references.items[kept++] = *reference;
	}
	config->references.count = kept;
}

static int add_reference(const struct reader *reader, const struct key *key,
			 const char *application, const char *text)
{
	struct reference *reference = ARRAY_ADD(&reader->config->references);

	if (!reference)
		return -ENOMEM;
	*reference = (struct reference){
		.key = key->name,
		.application = application,
		.referent = key->referent,
		.text = strdup(text),
		.file = strdup(reader->file),
		.is_packaged = starts_with(reader->file, PACKAGED_DROP_INS),
	};
	return reference->text && reference->file ? 0 : -ENOMEM;
}

/* APPLICATION is NULL for a key of any other section. */
static int set_key(const struct reader *reader, const struct key *key,
		   struct application *application, const char *value, struct cause *cause)
{
	void *field = (application ? (char *)application : (char *)reader->config) + key->offset;
	const char *name = application ? application->name : NULL;
	const struct strings *list = key->type >= TYPE_TEXTS ? field : NULL;
	size_t first = list ? list->count : 0;
	int r = set_value(field, key->type, value, cause);

	if (r < 0 || key->referent == NAMES_NOTHING)
		return r;
	if (!list || !value[0])
		forget_references(reader->config, key, name);
	if (!list && value[0])
		return add_reference(reader, key, name, value);
	for (size_t i = first; list && r >= 0 && i < list->count; i++)
		r = add_reference(reader, key, name, list->items[i]);
	return r;
}

static int take_setting(void *data, const struct setting *setting, struct cause *cause)
{
	const struct reader *reader = data;
	bool is_known = false;
	struct span name = span_trim(span_of(setting->section));
	struct span section = span_split(&name, ' ');
	bool named = span_is(section, APPLICATION);

	name = span_trim(name);
	if (named && name.size == 0)
		return cause_set(cause, -EINVAL, "an application needs a name: [application NAME]");
	if (section.size == 0)
		return cause_set(cause, -EINVAL, "%s comes before any [SECTION]", setting->key);

	for (const struct key *key = keys; key < keys + ARRAY_SIZE(keys); key++) {
		struct application *application;

		if (!span_is(section, key->section) || named != (name.size > 0))
			continue;
		is_known = true;
		if (!streq(setting->key, key->name))
			continue;
		application = named ? application_named(reader->config, name) : NULL;
		return named && !application
			       ? -ENOMEM
			       : set_key(reader, key, application, setting->value, cause);
	}
	return is_known ? cause_set(cause, -EINVAL, "[%s] has no key '%s'; see jvmdb.conf(5)",
				    setting->section, setting->key)
			: cause_set(cause, -EINVAL, "there is no section [%s]; see jvmdb.conf(5)",
				    setting->section);
}

/* Each start reads the configuration, as its own user. */
static int note_if_private(const struct root *root, const char *path, struct config *config)
{
	_cleanup_free_ char *host = NULL;
	struct stat status;
	int r = config->private_path ? -EEXIST : root_resolve(root, path, &host);

	if (r < 0 || stat(host, &status) < 0 ||
	    ((status.st_mode & S_IROTH) &&
	     (!S_ISDIR(status.st_mode) || (status.st_mode & S_IXOTH))))
		return r == -ENOMEM ? r : 0;
	config->private_path = strdup(path);
	return config->private_path ? 0 : -ENOMEM;
}

bool config_names_directory(const struct config *config, const char *directory, bool packaged)
{
	for (size_t i = 0; i < config->references.count; i++) {
		const struct reference *reference = &config->references.items[i];

		if (reference->referent == NAMES_DIRECTORY && reference->is_packaged == packaged &&
		    streq(reference->text, directory))
			return true;
	}
	return false;
}

/* A file with an error changes nothing. One that is missing, or a link to /dev/null, is empty. */
static int read_file(const struct context *ctx, const struct root *root, const char *path,
		     struct config *config)
{
	_cleanup_(config_release) struct config trial = { 0 };
	_cleanup_free_ char *host = NULL;
	int r = root_resolve(root, path, &host);

	if (r == -ENOENT || (r >= 0 && streq(root_inside(root, host), "/dev/null")))
		return 0;
	if (r < 0)
		return log_errno(ctx, r, path);
	r = note_if_private(root, path, config);
	if (r >= 0)
		r = ini_read(ctx, host, take_setting, &(struct reader){ &trial, path });
	return r < 0 ? r : ini_read(ctx, host, take_setting, &(struct reader){ config, path });
}

static int list_drop_ins(const struct context *ctx, const struct root *root, const char *directory,
			 struct strings *names)
{
	int r = root_list(root, directory, names);

	return r < 0 && r != -ENOENT ? log_errno(ctx, r, directory) : 0;
}

/* Backups and package managers' copies keep the ".conf" inside their names. */
static bool is_misnamed(const char *name)
{
	return name[0] != '.' && !strstr(name, ".conf") && !starts_with(name, "README");
}

static int read_drop_ins(const struct context *ctx, const struct root *root, struct config *config)
{
	_cleanup_strings_ struct strings local = { 0 };
	_cleanup_strings_ struct strings all = { 0 };
	int r = list_drop_ins(ctx, root, LOCAL_DROP_INS, &local);

	if (r < 0)
		return r;
	r = list_drop_ins(ctx, root, LOCAL_DROP_INS, &all);
	if (r < 0)
		return r;
	r = list_drop_ins(ctx, root, PACKAGED_DROP_INS, &all);
	if (r >= 0)
		r = note_if_private(root, LOCAL_DROP_INS, config);

	for (size_t i = 0; r >= 0 && i < all.count; i++) {
		const char *name = all.items[i];
		_cleanup_free_ char *path = path_join(
			strings_search(&local, name) ? LOCAL_DROP_INS : PACKAGED_DROP_INS, name);

		if (!path)
			r = -ENOMEM;
		else if (ends_with(name, ".conf") && name[0] != '.')
			r = read_file(ctx, root, path, config);
		else if (is_misnamed(name) && strings_search(&local, name))
			r = strings_add(&config->misnamed, path);
		if (r < 0 && r != -ENOMEM) {
			config->incomplete = true;
			r = 0;
		}
	}
	return r;
}

int config_load(const struct context *ctx, const struct root *root, struct config *config)
{
	int r = strings_add_split(&config->directories, JVMDB_EXT_PATH, ':');

	config->time_limit = DEFAULT_TIME_LIMIT;
	config->cache_limit = CACHE_DEFAULT_LIMIT;
	if (r < 0)
		return r;
	r = read_drop_ins(ctx, root, config);
	if (r >= 0)
		r = read_file(ctx, root, MAIN_FILE, config);
	if (r < 0)
		return r;
	r = strings_add_all(&config->directories, &config->recursive);
	return r < 0 ? r : strings_add_all(&config->directories, &config->nested);
}

void config_release(struct config *config)
{
	for (size_t i = 0; i < config->applications.count; i++) {
		struct application *application = &config->applications.items[i];

		strings_release(&application->class_path);
		strings_release(&application->options);
		free(application->main_class);
		free(application->class_list);
		free(application->name);
		free(application->jar);
		free(application->jdk);
	}
	free(config->applications.items);
	for (size_t i = 0; i < config->references.count; i++)
		reference_release(&config->references.items[i]);
	free(config->references.items);
	strings_release(&config->misnamed);
	strings_release(&config->directories);
	strings_release(&config->recursive);
	strings_release(&config->nested);
	strings_release(&config->restore);
	strings_release(&config->jdks);
	strings_release(&config->strip);
	strings_release(&config->wrap);
	strings_release(&config->enable);
	exclusions_release(&config->exclusions);
	free(config->private_path);
	free(config->user);
	*config = (struct config){ 0 };
}

/* A file that has an error might have left this user or this program out. */
int config_read_exclusions(struct exclusions *exclusions, struct cause *cause)
{
	_cleanup_(config_release) struct config config = { 0 };
	const struct context ctx = cause_context(cause);
	int r = config_load(&ctx, &(struct root){ 0 }, &config);

	if (r < 0 || config.incomplete)
		return r < 0 ? r : -EINVAL;
	*exclusions = config.exclusions;
	config.exclusions = (struct exclusions){ 0 };
	return 0;
}
