#include "system/dump.h"

#include <pwd.h>

#include "base/confine.h"
#include "base/path.h"
#include "cds/make.h"
#include "cds/store.h"

struct job {
	const struct context *ctx;
	const struct app *app;
	const char *class_list;
	const char *directory;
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

/* In the child. It has said why if it gives -ECANCELED. */
static int dump_privately(void *data)
{
	const struct job *job = data;
	const struct make_request request = {
		.jdk = job->app->jdk,
		.command = job->app->command,
		.kind = JSA_STATIC,
		.class_list = job->class_list,
		.no_run = !job->class_list,
		.cache = &(struct cache){ (char *)job->directory },
	};

	return cds_make_archive(job->ctx, &request) < 0 ? -ECANCELED : 0;
}

/* The directory is ours again, so nobody changes what is read here. */
static int import(const struct job *job, const struct cache *cache, char **path)
{
	_cleanup_archive_ struct cds_archive archive = { 0 };
	_cleanup_strings_ struct strings made = { 0 };
	struct cause cause = { "the dump left no archive" };
	int r = cache_list(&(struct cache){ (char *)job->directory }, NULL, SUFFIX_ARCHIVE, &made);

	if (r >= 0 && (made.count != 1 || is_symlink(made.items[0])))
		r = -ENOENT;
	if (r >= 0)
		r = cds_record_load(&archive.record, made.items[0], &cause);
	if (r >= 0)
		r = cds_record_match(&archive.record, job->app, &cause);
	if (r >= 0)
		r = file_load(made.items[0], INT32_MAX, &archive.bytes);
	if (r < 0)
		return log_cause(job->ctx, r, cache->directory, &cause);
	return store_add(job->ctx, cache, job->app, &archive, path);
}

static int run_confined(const struct confinement *confinement, struct job *job)
{
	int r;

	if (chown(job->directory, confinement->user, confinement->group) < 0)
		return log_error(job->ctx, last_error(), "cannot give the dump to user %u",
				 confinement->user);
	r = confine_run(confinement, dump_privately, job);
	if (r >= 0 &&
	    (chown(job->directory, geteuid(), getegid()) < 0 || chmod(job->directory, 0700) < 0))
		r = last_error();

	if (r == -ETIME)
		return log_error(job->ctx, r,
				 "the dump took over %u s; raise time-limit in jvmdb.conf",
				 confinement->time_limit);
	if (r == -ECHILD)
		return log_error(job->ctx, r, "the dump was killed");
	return r < 0 && r != -ECANCELED ? log_errno(job->ctx, r, "the dump") : r;
}

int system_dump(const struct context *ctx, const struct config *config, const struct cache *cache,
		const struct app *app, const char *class_list, char **path)
{
	_cleanup_free_ char *target = path_join(cache->directory, "refresh");
	_cleanup_lock_ struct lock lock = { 0 };
	_cleanup_atomic_directory_ struct atomic_directory work = { 0 };
	struct confinement confinement = { .time_limit = config->time_limit };
	struct job job = { ctx, app, class_list, NULL };
	int r = target ? choose_user(ctx, config->user, &confinement) : -ENOMEM;

	if (r >= 0)
		r = lock_acquire(ctx, target, &lock);
	if (r >= 0)
		r = atomic_directory_open(ctx, &lock, &work);
	job.directory = work.path;
	if (r >= 0)
		r = run_confined(&confinement, &job);
	return r < 0 ? r : import(&job, cache, path);
}
