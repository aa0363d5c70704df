/* Recording, stripping and wrapping a system's JDKs. */
#include <fnmatch.h>

#include "base/path.h"
#include "base/text.h"
#include "jmods/launcher.h"
#include "jmods/source.h"
#include "jmods/strip.h"
#include "jmods/wrap.h"
#include "system/jdks.h"

#define JVM_DIRECTORY "/usr/lib/jvm"

#define note(jdk, health, ...) pass_note((jdk)->pass, JMODS_JOB, (jdk)->path, health, __VA_ARGS__)

/* A pattern may also name the JDK through a link, as /usr/lib/jvm/default-java does. */
static bool is_chosen(const struct system_jdk *jdk, const struct strings *patterns)
{
	for (size_t i = 0; i < patterns->count; i++) {
		_cleanup_free_ char *host = NULL;

		if (fnmatch(patterns->items[i], jdk->path, FNM_PATHNAME) == 0 ||
		    (root_resolve(&jdk->pass->root, patterns->items[i], &host) >= 0 &&
		     streq(host, jdk->host)))
			return true;
	}
	return false;
}

static void keep_deed(const struct system_jdk *jdk, enum deed_kind kind)
{
	struct deed *deed = ledger_find(&jdk->pass->ledger, kind, jdk->path);

	if (deed)
		deed->wanted = true;
}

static int retire(struct system_jdk *jdk)
{
	int r;

	if (jdk->packaged.state != PACKAGED_STALE)
		return 0;
	r = note(jdk, HEALTH_STALE, "its restored jmods are of an older JDK");
	if (r >= 0 && jdk->pass->act)
		r = jmods_retire(&jdk->install);
	return r < 0 ? r : system_jdk_rescan(jdk);
}

/* A damaged record may be all that is left of some jmods, and a newer one is not ours to judge. */
static int load_record(const struct system_jdk *jdk, struct record *record)
{
	struct cause cause;
	int r = record_load(&jdk->install, record, &cause);

	if (r >= 0 || r == -ENOMEM)
		return r;
	return log_error(jdk->pass->ctx, r, "%s: %s; it was left alone", jdk->install.record_path,
			 cause.text);
}

/* Returns 1 if the record is, or in a pass that acts would be, that of the JDK's jmods. */
static int keep_record(struct system_jdk *jdk)
{
	_cleanup_record_ struct record old = { 0 };
	const char *path = jdk->install.record_path;
	int r = jmods_need_record(&jdk->install);

	if (r <= 0)
		return r < 0 ? r : 1;
	r = system_jdk_is_foreign(jdk, path, DEED_RECORD);
	if (r != 0)
		return r < 0 ? r
			     : note(jdk, HEALTH_PENDING,
				    "its record is a package's, and not of these jmods");
	r = install_deepen(&jdk->install);
	if (r >= 0 && file_exists(path))
		r = load_record(jdk, &old);
	if (r >= 0)
		r = note(jdk, HEALTH_STALE, "its jmods are %s",
			 file_exists(path) ? "not those recorded" : "not recorded");
	if (r >= 0)
		r = ledger_want(&jdk->pass->ledger, DEED_RECORD, jdk->path, "");
	if (r >= 0 && jdk->pass->act)
		r = jmods_record(&jdk->install, false);
	return r < 0 ? r : 1;
}

static int strip(struct system_jdk *jdk)
{
	int r = note(jdk, HEALTH_STALE, "its jmods are to be stripped");

	if (r >= 0)
		r = ledger_want(&jdk->pass->ledger, DEED_STRIPPED, jdk->path, "");
	if (r >= 0)
		r = install_deepen(&jdk->install);
	if (r >= 0 && jdk->pass->act)
		r = jmods_strip(&jdk->install, false);
	return r < 0 ? r : system_jdk_rescan(jdk);
}

/* For a JDK that was stripped already: by us, though the ledger may be lost, or half by us. */
static int stay_stripped(struct system_jdk *jdk)
{
	int r = 0;

	if (!file_exists(jdk->install.record_path) || !file_exists(jdk->jlink))
		return 0;
	if (!ledger_find(&jdk->pass->ledger, DEED_STRIPPED, jdk->path))
		r = system_jdk_is_foreign(jdk, jdk->install.record_path, DEED_RECORD);
	if (r != 0)
		return MIN(r, 0);
	if (jdk->packaged.state == PACKAGED_ABSENT &&
	    (jdk->packaged.real.count > 0 ||
	     (jdk->packaged.extra.count == 0 && file_exists(jdk->packaged.path))))
		return strip(jdk);
	return ledger_want(&jdk->pass->ledger, DEED_STRIPPED, jdk->path, "");
}

static int keep_jmods(struct system_jdk *jdk, bool stripping)
{
	const struct packaged *packaged = &jdk->packaged;
	int r;

	if (packaged->state != PACKAGED_ORIGINAL)
		return stripping ? stay_stripped(jdk) : 0;
	if (packaged->lacking)
		return note(jdk, HEALTH_PENDING, "%s" JMOD_SUFFIX " is not installed",
			    packaged->lacking);
	if (jdk->pass->config.no_record && !stripping)
		return 0;
	r = keep_record(jdk);
	return r > 0 && stripping ? strip(jdk) : MIN(r, 0);
}

static int keep_wrapper(struct system_jdk *jdk)
{
	struct pass *pass = jdk->pass;
	_cleanup_free_ char *stock = install_path(&jdk->install, launchers[LAUNCHER_JLINK].stock);
	int r = stock ? 0 : -ENOMEM;

	if (r >= 0 && !ledger_find(&pass->ledger, DEED_WRAPPED, jdk->path))
		r = system_jdk_is_foreign(jdk, stock, DEED_WRAPPED);
	if (r != 0)
		return MIN(r, 0);

	r = ledger_want(&pass->ledger, DEED_WRAPPED, jdk->path, "");
	if (r >= 0 && !is_wrapper(jdk->jlink))
		r = note(jdk, HEALTH_STALE, "its jlink is to be wrapped");
	return r < 0 || !pass->act ? r : jmods_wrap(pass->ctx, &jdk->place);
}

/* Only a pass that looks pays for this. */
static int describe_stripped(struct system_jdk *jdk)
{
	_cleanup_source_ struct source source = { &jdk->install, .kind = SOURCE_RECORD };
	_cleanup_file_ struct file file = FILE_CLOSED;
	int64_t saved = 0;
	int r = install_deepen(&jdk->install);

	if (r >= 0)
		r = load_record(jdk, &source.record);
	if (r >= 0)
		r = recorded_is_foreign(&source);
	if (r != 0)
		return r < 0 ? r
			     : note(jdk, HEALTH_PENDING,
				    "its record is of another build, whose jmods are gone");

	for (size_t i = 0; i < source.record.modules.count; i++)
		saved += source.record.modules.items[i].rows.file_size;
	if (file_open(jdk->install.record_path, &file) >= 0)
		saved -= (int64_t)file.size;
	jdk->pass->saved += saved;
	return note(jdk, HEALTH_CURRENT, "stripped%s, which saves %.1f MB",
		    is_wrapper(jdk->jlink) ? " and wrapped" : "", (double)saved / 1e6);
}

static int describe(struct system_jdk *jdk)
{
	bool recorded = file_exists(jdk->install.record_path);

	if (jdk->packaged.state == PACKAGED_ABSENT && recorded)
		return describe_stripped(jdk);
	if (jdk->packaged.state == PACKAGED_ABSENT)
		return note(jdk, HEALTH_CURRENT, "has no jmods to record");
	return note(jdk, HEALTH_CURRENT, "has %s jmods%s",
		    jdk->packaged.state == PACKAGED_ORIGINAL ? "its" : "restored",
		    recorded ? ", and a record" : "");
}

static int keep_one(struct pass *pass, const char *path)
{
	_cleanup_system_jdk_ struct system_jdk jdk = { pass, .path = path };
	size_t findings = pass->findings.count;
	int r = system_jdk_open(&jdk);
	bool stripping = r > 0 && is_chosen(&jdk, &pass->config.strip);
	bool wrapping = r > 0 && is_chosen(&jdk, &pass->config.wrap) && file_exists(jdk.jlink);

	if (r == 0)
		return 0;
	/* Nothing is undone because a step failed. */
	if (r < 0 || stripping || !pass->config.no_record)
		keep_deed(&jdk, DEED_RECORD);
	if (r < 0 || (stripping && file_exists(jdk.jlink)))
		keep_deed(&jdk, DEED_STRIPPED);
	if (r < 0 || wrapping)
		keep_deed(&jdk, DEED_WRAPPED);

	if (r > 0)
		r = retire(&jdk);
	/* The wrapper comes first, so that jlink works at every moment. */
	if (r >= 0 && wrapping)
		r = keep_wrapper(&jdk);
	if (r >= 0)
		r = keep_jmods(&jdk, stripping);
	return r >= 0 && !pass->act && pass->findings.count == findings ? describe(&jdk) : r;
}

static int add_home(const struct root *root, const char *path, struct strings *homes)
{
	_cleanup_free_ char *host = NULL;
	int r = path ? root_resolve(root, path, &host) : -ENOMEM;

	return r >= 0 ? strings_add(homes, root_inside(root, host)) : r == -ENOMEM ? r : 0;
}

static int list_homes(const struct pass *pass, struct strings *homes)
{
	_cleanup_strings_ struct strings names = { 0 };
	_cleanup_free_ char *host = NULL;
	int r = root_resolve(&pass->root, JVM_DIRECTORY, &host);

	if (r >= 0)
		r = directory_list(host, &names);
	if (r < 0 && r != -ENOENT)
		return log_errno(pass->ctx, r, JVM_DIRECTORY);

	for (size_t i = 0; i < names.count; i++) {
		_cleanup_free_ char *path = path_join(JVM_DIRECTORY, names.items[i]);

		if (add_home(&pass->root, path, homes) < 0)
			return -ENOMEM;
	}
	for (size_t i = 0; i < pass->config.jdks.count; i++)
		if (add_home(&pass->root, pass->config.jdks.items[i], homes) < 0)
			return -ENOMEM;
	strings_sort(homes);
	return 0;
}

int jdks_keep(struct pass *pass)
{
	_cleanup_strings_ struct strings homes = { 0 };
	int r = list_homes(pass, &homes);

	for (size_t i = 0; r >= 0 && i < homes.count; i++)
		r = pass_settle(pass, JMODS_JOB, homes.items[i], keep_one(pass, homes.items[i]));
	return r;
}
