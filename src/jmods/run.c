#include "jmods/run.h"

#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "jdk/jdk.h"
#include "jmods/view.h"

/* *HOME is the JDK itself if its own jmods will do, and otherwise a view in SCRATCH. */
static int provide_jmods(const struct install *install, struct scratch *scratch, char **home)
{
	_cleanup_packaged_ struct packaged own = { 0 };
	_cleanup_free_ char *program = NULL;
	int r = packaged_scan(install, NULL, &own);

	if (r < 0)
		return r;
	if (!own.lacking && own.state != PACKAGED_STALE) {
		*home = strdup(install->files.home);
		return *home ? 0 : -ENOMEM;
	}
	r = scratch_open(install->ctx, scratch);
	if (r < 0)
		return r;
	*home = path_join(scratch->path, path_name(install->files.home));
	r = *home ? process_own_path(false, &program) : -ENOMEM;
	return r < 0 ? r : jmods_view(install, *home, program, (struct restore_options){ 0 });
}

int jmods_run(const struct context *ctx, const char *directory, const struct strings *command)
{
	/* The shell looks the command up on the new PATH, and takes no word of it for code. */
	static const char *const shell[] = {
		"/bin/sh", "-c",
		"export JAVA_HOME=\"$1\" PATH=\"$1/bin:$PATH\" && shift && exec \"$@\"",
		PACKAGE_NAME
	};
	_cleanup_(scratch_release) struct scratch scratch = { 0 };
	_cleanup_install_ struct install install = { 0 };
	_cleanup_strings_ struct strings argv = { 0 };
	_cleanup_jdk_ struct jdk jdk = { 0 };
	_cleanup_free_ char *real = NULL;
	_cleanup_free_ char *home = NULL;
	int r = jdk_open(ctx, directory, &jdk);

	if (r >= 0)
		r = view_resolve(ctx, jdk.home, &real);
	if (r < 0)
		return r;
	r = install_open(ctx, &(struct install_request){ .place.home = real }, &install);
	if (r >= 0)
		r = provide_jmods(&install, &scratch, &home);
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(shell); i++)
		r = strings_add(&argv, shell[i]);
	if (r < 0)
		return r;
	if (strings_add(&argv, home) < 0 || strings_add_all(&argv, command) < 0)
		return -ENOMEM;
	return scratch_run(&scratch, argv.items, NULL);
}
