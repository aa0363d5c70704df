#include "java/jar-facts.h"

#include <strings.h>
#include <time.h>

#include "base/text.h"
#include "format/manifest.h"
#include "java/class-path.h"
#include "java/jar-path.h"

#define INDEX_NAME "META-INF/INDEX.LIST"

static void jar_facts_release(struct jar_facts *facts)
{
	free(facts->class_path);
	free(facts->main_class);
}

static int read_index(const struct zip *zip, const struct zip_entry *entry, unsigned *traits)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	struct cause cause;
	struct span line;
	size_t count = 0;
	int r = zip_read(zip, entry, MANIFEST_MAX_SIZE, &text, &cause);

	for (struct lines lines = lines_of(buffer_span(&text)); lines_next(&lines, &line);)
		count += span_ends_with(line, ".jar");
	if (count > 0)
		*traits |= count == 1 ? JAR_INDEXES_ITSELF : JAR_INDEXES_OTHERS;
	return r;
}

static int read_entries(const struct zip *zip, unsigned *traits)
{
	struct cause cause;
	struct zip_walk walk = zip_walk_of(zip, &cause);
	size_t manifests = 0;

	while (zip_next(&walk)) {
		/* HotSpot takes the first of that very name, and Java the last in any case. */
		if (manifest_is_entry(walk.entry.name) &&
		    (manifests++ > 0 || !span_is(walk.entry.name, MANIFEST_NAME)))
			*traits |= JAR_ODD_MANIFEST;
		if (jar_path_is_signature(walk.entry.name))
			*traits |= JAR_SIGNED;
		if (span_is(walk.entry.name, INDEX_NAME))
			walk.error = read_index(zip, &walk.entry, traits);
	}
	return walk.error;
}

/* In any section, whether or not the class loader takes them for attributes. */
static size_t count_lines(const char *manifest, const char *start)
{
	size_t count = 0;

	for (const char *line = manifest; *line; line += strspn(line, "\r\n")) {
		count += strncasecmp(line, start, strlen(start)) == 0;
		line += strcspn(line, "\r\n");
	}
	return count;
}

/*
 * HotSpot reads manifests by itself. It ends a dump, and a program with it, at an Extension-List.
 * It follows a Class-Path that the class loader ignores for being repeated, being in an entry's
 * section or lacking its last line end.
 */
static bool misleads_hotspot(const struct buffer *manifest, bool has_class_path)
{
	const char *text = buffer_text(manifest);

	return strlen(text) != manifest->size || strstr(text, "Extension-List:") ||
	       count_lines(text, "Class-Path:") != has_class_path ||
	       (has_class_path && !ends_with(text, "\n") && !ends_with(text, "\r"));
}

static int read_manifest(const struct buffer *manifest, struct jar_facts *facts)
{
	_cleanup_buffer_ struct buffer class_path = { 0 };
	_cleanup_buffer_ struct buffer main_class = { 0 };
	const char *text = buffer_text(manifest);
	bool has_class_path =
		manifest_attribute(buffer_span(manifest), CLASS_PATH_ATTRIBUTE, &class_path);
	bool repeats;

	manifest_attribute(buffer_span(manifest), "Main-Class", &main_class);
	facts->class_path = strdup(buffer_text(&class_path));
	facts->main_class = span_dup(span_trim(buffer_span(&main_class)));
	if (class_path.failed || main_class.failed || !facts->class_path || !facts->main_class ||
	    manifest_repeats_attribute(buffer_span(manifest), &repeats) < 0)
		return -ENOMEM;

	if (repeats || misleads_hotspot(manifest, has_class_path))
		facts->traits |= JAR_ODD_MANIFEST;
	if (count_lines(text, "Sealed:") > count_lines(text, "Sealed: false"))
		facts->traits |= JAR_SEALED;
	if (count_lines(text, "Multi-Release:") > 0)
		facts->traits |= JAR_MULTI_RELEASE;
	if (count_lines(text, "Agent-Class:") > 0)
		facts->traits |= JAR_AGENT;
	if (count_lines(text, "Launcher-Agent-Class:") > 0)
		facts->traits |= JAR_LAUNCHER_AGENT;
	return 0;
}

/*
 * With whole seconds, the file system may have no ctime of its own, as FAT has none, or be an image
 * that is replaced by another with the same numbers.
 */
static bool is_settled(const struct jar_memo *memo, const struct stat *status)
{
	return (status->st_ctim.tv_nsec != 0 || (memo->has_home && status->st_dev == memo->home)) &&
	       time(NULL) - status->st_ctime > SETTLING_SECONDS;
}

static int read_facts(const struct jar_memo *memo, const char *path, struct stat *status,
		      struct jar_facts *facts)
{
	_cleanup_buffer_ struct buffer manifest = { 0 };
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	struct cause cause;
	char start[4];
	int r = jar_open(&jar, path, &cause);

	if (r < 0)
		return r;
	/* A write from here on changes what this has seen, so the facts are not asked for again. */
	if (fstat(jar.file.fd, status) < 0)
		return last_error();
	*facts = (struct jar_facts){ stat_digest(status), jar.file.size, jar_digest(&jar.zip),
				     .settled = is_settled(memo, status) };

	if (memo->before_reading)
		memo->before_reading(memo->data, jar.file.size);
	r = digest_file(&jar.file, &facts->content);
	if (r < 0)
		return r;
	if (file_read(&jar.file, 0, start, sizeof(start)) < 0 ||
	    memcmp(start, "PK\3\4", sizeof(start)) != 0)
		facts->traits |= JAR_PREFIXED;
	r = read_entries(&jar.zip, &facts->traits);
	if (r < 0)
		return r;
	r = jar_manifest(&jar.zip, &manifest, &cause);
	return r < 0 ? r : read_manifest(&manifest, facts);
}

static struct jar_facts *recall(const struct jar_memo *memo, const struct stat *status)
{
	struct digest wanted = stat_digest(status);

	for (size_t i = 0; i < memo->facts.count; i++)
		if (digest_equal(memo->facts.items[i].stat_digest, wanted))
			return &memo->facts.items[i];
	return NULL;
}

static int learn(struct jar_memo *memo, const char *path, struct stat *status,
		 struct jar_facts **added)
{
	_cleanup_(jar_facts_release) struct jar_facts facts = { 0 };
	int r = read_facts(memo, path, status, &facts);

	if (r < 0)
		return r;
	*added = ARRAY_ADD(&memo->facts);
	if (!*added)
		return -ENOMEM;
	memo->learned |= facts.settled;
	**added = facts;
	facts = (struct jar_facts){ 0 };
	return 0;
}

int jar_facts_get(struct jar_memo *memo, const char *path, struct stat *status,
		  const struct jar_facts **facts)
{
	struct jar_facts *known;
	int r;

	if (stat(path, status) < 0)
		return last_error();
	known = recall(memo, status);
	r = known ? 0 : learn(memo, path, status, &known);
	if (r < 0)
		return r;
	known->asked = true;
	*facts = known;
	return 0;
}

bool jar_memo_forget_unsettled(struct jar_memo *memo)
{
	size_t count = memo->facts.count;

	memo->facts.count = 0;
	for (size_t i = 0; i < count; i++) {
		if (memo->facts.items[i].settled)
			memo->facts.items[memo->facts.count++] = memo->facts.items[i];
		else
			jar_facts_release(&memo->facts.items[i]);
	}
	return memo->facts.count < count;
}

void jar_memo_release(struct jar_memo *memo)
{
	for (size_t i = 0; i < memo->facts.count; i++)
		jar_facts_release(&memo->facts.items[i]);
	free(memo->facts.items);
	*memo = (struct jar_memo){ 0 };
}
