#include "system/enable.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "format/elf.h"
#include "format/jimage.h"
#include "format/runtime-link.h"
#include "java/release.h"
#include "jdk/apk.h"
#include "jdk/jdk.h"
#include "jdk/vm.h"
#include "system/owner.h"

#define DIVERSIONS "/var/lib/dpkg/diversions"
#define OWN_DIRECTORY "forward"

static int run_dpkg_divert(const struct diversion *diversion, bool present)
{
	const struct enabling *enabling = diversion->data;
	const char *root = enabling->root->directory;
	_cleanup_free_ char *list = path_join(enabling->files.inside, VM_LIST);
	_cleanup_free_ char *stock = path_join(enabling->files.inside, STOCK_VM_LIST);
	_cleanup_buffer_ struct buffer said = { 0 };
	/* Debian Policy has a diversion name its package. A removal that names none takes a local
	 * one too. */
	const char *argv[] = { "/usr/bin/dpkg-divert",
			       "--root",
			       root ? root : "/",
			       "--quiet",
			       "--no-rename",
			       "--divert",
			       stock,
			       present ? "--package" : "--remove",
			       present ? PACKAGE_NAME : list,
			       present ? list : NULL,
			       NULL };
	int r = list && stock
			? process_run(&(struct process){ (char *const *)argv, .output = &said })
			: -ENOMEM;

	if (r <= 0)
		return r < 0 ? log_errno(enabling->ctx, r, argv[0]) : 0;
	return log_error(enabling->ctx, -ECANCELED, "%s: cannot be diverted: %.*s", list,
			 SPAN_ARGS(span_trim(buffer_span(&said))));
}

/* Lets the list be diverted if it is a file of dpkg's. */
static int offer_diversion(struct enabling *enabling)
{
	_cleanup_free_ char *list = path_join(enabling->files.inside, VM_LIST);
	struct owner owner = { 0 };

	if (!list || owners_find(enabling->root, (const char *[]){ list }, 1, &owner) < 0)
		return -ENOMEM;
	if (owner.manager == MANAGER_DPKG)
		enabling->diversion = (struct diversion){ false, run_dpkg_divert, enabling };
	return 0;
}

/* A diversion is three lines: the file, where it goes, and the package, or a colon for none. */
static int read_diversion(struct enabling *enabling)
{
	_cleanup_free_ char *line = text_format("\n%s/" STOCK_VM_LIST "\n", enabling->files.inside);
	_cleanup_free_ char *local = line ? text_format("%s:\n", line) : NULL;
	_cleanup_mapping_ struct mapping diversions = { 0 };
	int r = local ? root_map(enabling->root, DIVERSIONS, &diversions) : -ENOMEM;

	if (r < 0)
		return r == -ENOENT ? 0 : log_errno(enabling->ctx, r, DIVERSIONS);
	/* A run may have been killed while it gave a local diversion its package. */
	if (!span_has(diversions.bytes, line))
		return switch_has_edited_list(enabling->files.home) ? offer_diversion(enabling) : 0;
	enabling->diversion = (struct diversion){ true, run_dpkg_divert, enabling };
	enabling->diversion_is_local = span_has(diversions.bytes, local);
	return 0;
}

int enabling_open(const struct context *ctx, const struct root *root, const char *home,
		  struct enabling *enabling)
{
	int r = jdk_files_open(ctx, &(struct jdk_place){ home, root->directory, NULL },
			       &enabling->files);

	enabling->ctx = ctx;
	enabling->root = root;
	return r < 0 ? r : read_diversion(enabling);
}

void enabling_close(struct enabling *enabling)
{
	jdk_files_close(&enabling->files);
	switch_parts_release(&enabling->parts);
}

/* Through a link, such as a view's, they would be another JDK's. */
static int check_directories(const char *home, struct cause *cause)
{
	static const char *const names[] = { "bin", "lib", "lib/server", SWITCH_DIRECTORY };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		_cleanup_free_ char *path = path_join(home, names[i]);

		if (!path)
			return -ENOMEM;
		if (is_symlink(path))
			return cause_set(cause, -ENOTSUP,
					 "its %s is a link; enable the JDK that it leads to",
					 names[i]);
	}
	return 0;
}

static int check_apk(const char *home, struct cause *cause)
{
	_cleanup_(root_close) struct root root = { 0 };
	bool is_at_risk;
	int r = apk_open_root(home, &root, &is_at_risk);

	return r >= 0 && is_at_risk ? cause_set(cause, -ENOTSUP, APK_TEXT "; use 'jvmdb java'") : r;
}

static int check_jdk(const struct enabling *enabling, struct cause *cause)
{
	_cleanup_mapping_ struct mapping list = { 0 };
	_cleanup_jdk_ struct jdk jdk = { 0 };
	int r = jdk_open_home(enabling->files.home, &jdk, cause);

	if (r < 0)
		return r == -ENOMEM || r == -ENOENT ? r : -ENOTSUP;
	/* A later one may refuse an option that is added. */
	if (!release_is_known(jdk.feature))
		return cause_set(cause, -ENOTSUP, "JDK %u is not one of %d to %u", jdk.feature,
				 OLDEST_RELEASE, newest_release());
	r = vm_check_platform(jdk.home, cause);
	if (r >= 0)
		r = check_directories(jdk.home, cause);
	if (r < 0 || (r = check_apk(jdk.home, cause)) < 0)
		return r;
	r = switch_map_stock(&enabling->files, enabling->diversion.present, &list);
	if (r < 0)
		return r == -ENOMEM ? r : cause_set(cause, -ENOTSUP, VM_LIST ": %s", error_text(r));
	return vm_check_choice(list.bytes, NULL, cause);
}

/* The jlink of a JDK built with JEP 493 refuses a changed jvm.cfg, or else would copy it. */
static int find_if_linkable(const struct jdk_files *files, bool *linkable, struct cause *cause)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	_cleanup_jimage_ struct jimage image = { 0 };
	int r = jdk_files_map(files, "lib/modules", &file);

	if (r < 0)
		return cause_errno(cause, r);
	r = jimage_open_one(&image, file.bytes, "/jdk.jlink/" RUNTIME_LINK_MARK, cause);
	*linkable = r >= 0 && jimage_find(jimage_module(&image, "jdk.jlink"), RUNTIME_LINK_MARK);
	return r;
}

/* Whether java looks for libraries beside itself before it looks in the JDK's lib. */
static int find_if_shim_works(const char *java, bool *works)
{
	_cleanup_strings_ struct strings paths = { 0 };
	_cleanup_strings_ struct strings needed = { 0 };
	struct elf_platform platform;
	struct cause cause;

	/* musl does not take $ORIGIN in the name of a library. */
	if (elf_platform_of(java, &platform) < 0 || strstr(platform.interpreter, "musl"))
		return 0;
	if (elf_needs_read(java, &needed, &paths, &cause) == -ENOMEM)
		return -ENOMEM;
	for (struct span rest = span_of(paths.count > 0 ? paths.items[0] : ""); rest.size > 0;) {
		struct span directory = span_split(&rest, ':');

		*works |= span_is(directory, "$ORIGIN");
		if (span_ends_with(directory, "/../lib"))
			break;
	}
	return 0;
}

static int check_shim(const char *home, struct cause *cause)
{
	_cleanup_free_ char *java = path_join(home, "bin/java");
	_cleanup_free_ char *real = path_join(home, "lib/libjli.so");
	_cleanup_free_ char *shim = path_join(home, LAUNCHER_SHIM);
	bool works = false;

	if (!java || !real || !shim || find_if_shim_works(java, &works) < 0)
		return -ENOMEM;
	if (works && file_exists(real) && (!file_exists(shim) || switch_has_shim(home)))
		return 0;
	return cause_set(cause, -ENOTSUP,
			 "its jlink would refuse a changed " VM_LIST
			 ", and its java would not load "
			 "a " LAUNCHER_SHIM " of ours");
}

/* Another system may have an older C library, so it gets the copy from its own jvmdb. */
static int find_own_directory(const struct root *root, char **directory, struct cause *cause)
{
	_cleanup_free_ char *loader = NULL;
	struct elf_platform ours;
	int r = root->directory ? root_resolve(root, JVMDB_LIBEXECDIR "/" OWN_DIRECTORY, directory)
				: -ENOENT;

	if (r != -ENOENT)
		return r < 0 ? cause_errno(cause, r) : 0;
	if (root->directory && elf_platform_of("/proc/self/exe", &ours) >= 0 &&
	    root_resolve(root, ours.interpreter, &loader) != -ENOENT)
		return cause_set(cause, -EAGAIN, "jvmdb is not installed under the root");
	r = process_installed_path(JVMDB_LIBEXECDIR, OWN_DIRECTORY, directory);
	return r < 0 ? cause_errno(cause, r) : 0;
}

/* SYMBOL is one that it must have. */
static int map_part(const char *directory, const char *name, const char *symbol,
		    struct mapping *part, struct cause *cause)
{
	_cleanup_free_ char *path = path_join(directory, name);
	_cleanup_file_ struct file file = FILE_CLOSED;
	_cleanup_elf_ struct elf_library elf = { 0 };
	int r = path ? file_open(path, &file) : -ENOMEM;

	if (r >= 0)
		r = elf_library_open(&elf, &file, cause);
	if (r >= 0)
		r = mapping_of(&file, part);
	if (r == -ENOMEM || (r >= 0 && span_has(part->bytes, symbol)))
		return r;
	return cause_set(cause, -EAGAIN, "%s: missing or damaged; reinstall jvmdb", path);
}

static int map_parts(const struct root *root, bool by_shim, struct switch_parts *parts,
		     struct cause *cause)
{
	_cleanup_free_ char *directory = NULL;
	_cleanup_free_ char *library = NULL;
	int r = find_own_directory(root, &directory, cause);

	if (r < 0)
		return r == -ENOMEM ? r : -EAGAIN;
	library = path_join(directory, FORWARD_NAME);
	if (!library || process_own_path(root->directory != NULL, &parts->helper) < 0)
		return -ENOMEM;
	r = map_part(directory, FORWARD_NAME, "JNI_CreateJavaVM", &parts->library, cause);
	if (r < 0)
		return r;
	/* Code from under a root is not ours to run. */
	if (!root->directory && !process_can_load(library, "JNI_CreateJavaVM"))
		return cause_set(cause, -EAGAIN, "%s: cannot be loaded; reinstall jvmdb", library);
	return by_shim ? map_part(directory, LAUNCHER_SHIM_NAME, "JLI_Launch", &parts->shim, cause)
		       : 0;
}

int enabling_choose(struct enabling *enabling, struct cause *cause)
{
	bool linkable = false;
	int r = check_jdk(enabling, cause);

	if (r < 0)
		return r;
	r = find_if_linkable(&enabling->files, &linkable, cause);
	if (r >= 0 && linkable)
		r = check_shim(enabling->files.home, cause);
	if (r < 0)
		return r == -ENOMEM ? r : -ENOTSUP;
	r = map_parts(enabling->root, linkable, &enabling->parts, cause);
	if (r < 0)
		switch_parts_release(&enabling->parts);
	return r;
}

static bool wants_new_diversion(const struct enabling *enabling)
{
	return enabling->parts.helper && enabling->diversion.set &&
	       (!enabling->diversion.present || enabling->diversion_is_local);
}

bool enabling_is_current(const struct enabling *enabling)
{
	return !wants_new_diversion(enabling) &&
	       switch_is_current(&enabling->files, &enabling->parts, enabling->diversion.present);
}

int enabling_apply(struct enabling *enabling)
{
	int r = 0;

	if (enabling_is_current(enabling))
		return 0;
	if (!enabling->diversion.set)
		r = offer_diversion(enabling);
	else if (enabling->diversion_is_local && enabling->parts.helper &&
		 (r = run_dpkg_divert(&enabling->diversion, false)) >= 0)
		r = run_dpkg_divert(&enabling->diversion, true);
	return r < 0 ? r
		     : switch_set(enabling->ctx, &enabling->files, &enabling->parts,
				  &enabling->diversion);
}
