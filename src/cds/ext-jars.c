#include "cds/ext-jars.h"

#include "base/path.h"
#include "base/text.h"
#include "java/file-url.h"
#include "java/jar-facts.h"

void ext_jars_release(struct ext_jars *ext)
{
	strings_release(&ext->directories);
	strings_release(&ext->jars);
	strings_release(&ext->witnesses);
	free(TAKE_PTR(ext->agent_option));
}

/* As in a search, a directory that cannot be read has nothing, and a hidden file does not count. */
static int list_files(const struct ext_jars *ext, struct strings *paths)
{
	for (size_t i = 0; i < ext->directories.count; i++) {
		_cleanup_strings_ struct strings names = { 0 };

		if (directory_list(ext->directories.items[i], &names) == -ENOMEM)
			return -ENOMEM;
		for (size_t j = 0; j < names.count; j++)
			if (names.items[j][0] != '.' &&
			    strings_take(paths,
					 path_join(ext->directories.items[i], names.items[j])) < 0)
				return -ENOMEM;
	}
	return 0;
}

int ext_jars_state(const struct ext_jars *ext, struct digest *state)
{
	_cleanup_strings_ struct strings paths = { 0 };
	int r = list_files(ext, &paths);

	*state = (struct digest){ 0 };
	for (size_t i = 0; i < paths.count; i++) {
		struct stat status;

		*state = digest_chain(*state, digest_of(span_of(paths.items[i])));
		if (stat(paths.items[i], &status) == 0 && !S_ISDIR(status.st_mode))
			*state = digest_chain(*state, stat_digest(&status));
	}
	return r;
}

static int add(struct ext_jars *ext, struct span jar, struct span witness)
{
	return strings_take(&ext->jars, span_dup(jar)) < 0
		       ? -ENOMEM
		       : strings_take(&ext->witnesses, span_dup(witness));
}

/* Appends the file of the first class in LOG that came from the jar at REAL. */
static int find_witness(struct span log, const char *real, struct buffer *witness)
{
	_cleanup_free_ char *url = url_of_path(real);
	_cleanup_free_ char *ending = url ? text_format(" source: %s\n", url) : NULL;
	const uint8_t *end = ending ? memmem(log.data, log.size, ending, strlen(ending)) : NULL;
	const uint8_t *start = end;

	if (!end)
		return ending ? 0 : -ENOMEM;
	while (start > log.data && start[-1] != '\n')
		start--;
	for (; start < end; start++)
		buffer_append_byte(witness, *start == '.' ? '/' : *start);
	buffer_append(witness, span_of(".class"));
	return buffer_status(witness);
}

/* A signed or sealed jar guards its packages against the classes of any other. */
static int find_if_guarding(const char *real, bool *guarding)
{
	_cleanup_jar_memo_ struct jar_memo memo = { 0 };
	const struct jar_facts *facts;
	struct stat status;
	int r = jar_facts_get(&memo, real, &status, &facts);

	*guarding = r >= 0 && (facts->traits & (JAR_SIGNED | JAR_SEALED));
	return r == -ENOMEM ? r : 0;
}

static int learn_file(const struct ext_jars *ext, struct span log, const char *path,
		      struct ext_jars *larger)
{
	_cleanup_free_ char *real = realpath(path, NULL);
	_cleanup_buffer_ struct buffer witness = { 0 };
	bool guarding = false;

	if (!real || strchr(real, '\n') || strings_contain(&larger->jars, real))
		return !real && errno == ENOMEM ? -ENOMEM : 0;
	for (size_t i = 0; i < ext->jars.count; i++)
		if (streq(ext->jars.items[i], real) && *ext->witnesses.items[i])
			return add(larger, span_of(real), span_of(ext->witnesses.items[i]));
	if (find_witness(log, real, &witness) < 0 ||
	    (witness.size == 0 && find_if_guarding(real, &guarding) < 0))
		return -ENOMEM;
	return witness.size > 0 || guarding ? add(larger, span_of(real), buffer_span(&witness)) : 0;
}

static int copy_directories(const struct ext_jars *ext, struct ext_jars *copy)
{
	copy->agent_option = strdup(ext->agent_option);
	return copy->agent_option ? strings_add_all(&copy->directories, &ext->directories)
				  : -ENOMEM;
}

int ext_jars_copy(const struct ext_jars *ext, struct ext_jars *copy)
{
	return copy_directories(ext, copy) < 0 || strings_add_all(&copy->jars, &ext->jars) < 0
		       ? -ENOMEM
		       : strings_add_all(&copy->witnesses, &ext->witnesses);
}

int ext_jars_learn(const struct ext_jars *ext, struct span log, struct ext_jars *larger)
{
	_cleanup_strings_ struct strings paths = { 0 };
	int r = list_files(ext, &paths);

	if (copy_directories(ext, larger) < 0)
		return -ENOMEM;
	for (size_t i = 0; r >= 0 && i < paths.count; i++)
		r = learn_file(ext, log, paths.items[i], larger);
	return r;
}

void ext_jars_write(const struct ext_jars *ext, struct buffer *text)
{
	for (size_t i = 0; i < ext->jars.count; i++)
		buffer_printf(text, "%s %s\n", ext->witnesses.items[i], ext->jars.items[i]);
}

int ext_jars_read(struct ext_jars *ext, struct span text)
{
	while (text.size > 0) {
		struct span jar = span_split(&text, '\n');
		struct span witness = span_split(&jar, ' ');

		if (add(ext, jar, witness) < 0)
			return -ENOMEM;
	}
	return 0;
}
