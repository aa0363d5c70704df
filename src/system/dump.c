#include "system/dump.h"

#include <pwd.h>

#include "base/confine.h"
#include "base/path.h"
#include "linkage/class-list.h"

#define DUMP_NAME "refresh"

struct confined_dump {
	const struct context *ctx;
	const struct declared *declared;
	struct cache directory; /* a cache of its own, which its user may write */
};

static int choose_user(const struct context *ctx, const char *name, struct confinement *confinement)
{
	const struct passwd *account;

	confinement->user = geteuid();
	confinement->group = getegid();
	if (confinement->user != 0)
		return 0;
	if (!name)
		return confine_spare_id(confinement) < 0
			       ? log_error(ctx, -EUSERS,
					   "no user id is spare; set user in jvmdb.conf")
			       : 0;

	account = getpwnam(name);
	if (!account || account->pw_uid == 0)
		return log_error(ctx, -EINVAL, "%s is not an unprivileged user; mend jvmdb.conf",
				 name);
	confinement->user = account->pw_uid;
	confinement->group = account->pw_gid;
	return 0;
}

/* In the child. */
static int dump_privately(void *data, struct cause *cause)
{
	const struct confined_dump *dump = data;
	const char *class_list = dump->declared->application->class_list;
	const struct dump_request request = {
		.lister = &class_lister,
		.jdk = &dump->declared->jdk,
		.command = &dump->declared->command,
		.kind = JSA_STATIC,
		.class_list = class_list,
		.no_run = !class_list,
		.cache = &dump->directory,
	};
	const struct context ctx = cause_context(cause);
	int r = cds_dump_archive(&ctx, &request);

	return r >= 0 || r == -EINTR ? r : -ECANCELED;
}

static int run_confined(const struct confinement *confinement, struct confined_dump *dump)
{
	const char *directory = dump->directory.directory;
	struct cause cause;
	int r;

	if (chown(directory, confinement->user, confinement->group) < 0)
		return log_error(dump->ctx, last_error(), "cannot give the dump to user %u",
				 confinement->user);
	r = confine_run(confinement, dump_privately, dump, &cause);
	if (r == -ETIME)
		return log_error(dump->ctx, r,
				 "the dump took over %u s; raise time-limit in jvmdb.conf",
				 confinement->time_limit);
	if (r == -ECHILD || r == -EINTR)
		return log_error(dump->ctx, -EINTR, "the dump was killed");
	if (r == -ECANCELED && cause.text[0])
		return log_error(dump->ctx, r, "%s", cause.text);
	if (r >= 0 && (chown(directory, geteuid(), getegid()) < 0 || chmod(directory, 0700) < 0))
		r = last_error();
	return r < 0 ? log_errno(dump->ctx, r, "the dump") : 0;
}

/* The directory is ours again, so nobody changes what is read here. */
static int import(const struct confined_dump *dump, struct cds_archive *archive,
		  struct cause *cause)
{
	_cleanup_strings_ struct strings made = { 0 };
	int r = cache_list(&dump->directory, SUFFIX_ARCHIVE, &made);

	if (r < 0 || made.count != 1 || is_symlink(made.items[0]))
		return cause_set(cause, r < 0 ? r : -ENOENT, "it left no archive");
	r = cds_record_load(&archive->record, made.items[0], cause);
	if (r < 0)
		return r;
	r = cds_record_match(&archive->record, &dump->declared->app, cause);
	if (r < 0)
		return r;
	free(archive->record.name);
	archive->record.name = strdup(dump->declared->application->name);
	if (!archive->record.name)
		return -ENOMEM;
	r = file_load(made.items[0], INT32_MAX, &archive->bytes);
	return r < 0 ? cause_errno(cause, r) : 0;
}

int system_dump(const struct context *ctx, const struct config *config, const struct cache *cache,
		const struct declared *declared, struct cds_archive *archive)
{
	_cleanup_free_ char *target = path_join(cache->directory, DUMP_NAME);
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_atomic_directory_ struct atomic_directory work = { 0 };
	struct confinement confinement = { .time_limit = config->time_limit };
	struct confined_dump dump = { ctx, declared, { .limit = UINT64_MAX } };
	struct cause cause;
	int r = target ? choose_user(ctx, config->user, &confinement) : -ENOMEM;

	if (r < 0)
		return r;
	r = app_check_writers(&declared->app, &cause);
	if (r < 0)
		return r == -ENOMEM ? r : log_error(ctx, r, "%s, " NOT_FOR_SYSTEM, cause.text);
	r = lock_acquire(ctx, target, &lock);
	if (r < 0)
		return r;
	r = atomic_directory_open(ctx, &lock, &work);
	if (r < 0)
		return r;
	dump.directory.directory = work.path;
	r = run_confined(&confinement, &dump);
	if (r < 0)
		return r;
	r = import(&dump, archive, &cause);
	return r < 0 ? log_cause(ctx, r, "the dump", &cause) : 0;
}

int system_dump_tidy(const struct context *ctx, const struct cache *cache)
{
	_cleanup_free_ char *target = path_join(cache->directory, DUMP_NAME);

	return target ? lock_tidy(ctx, target) : -ENOMEM;
}
