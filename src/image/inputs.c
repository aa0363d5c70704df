#include "image/inputs.h"

#include "base/path.h"
#include "base/tree.h"
#include "image/outer-libraries.h"

/* Raise it when the same inputs should give another image than before. */
#define RULES_VERSION "4"

static void add_text(struct buffer *facts, const char *text)
{
	buffer_append_byte(facts, text != NULL);
	buffer_append(facts, span_of(text ? text : ""));
	buffer_append_byte(facts, '\0');
}

static void add_texts(struct buffer *facts, const struct strings *texts)
{
	for (size_t i = 0; i < texts->count; i++)
		add_text(facts, texts->items[i]);
	add_text(facts, NULL);
}

/* A directory, or a file that cannot be read, counts by its name alone. */
static void add_file(struct buffer *facts, const char *name, const char *path)
{
	struct digest digest = { 0 };

	facts->failed |= !path || digest_path(path, &digest) == -ENOMEM;
	add_text(facts, name);
	buffer_append(facts, HASH_SPAN(digest));
}

static void add_tree(struct buffer *facts, const char *top, const char *name)
{
	_cleanup_free_ char *directory = path_join(top, name);
	_cleanup_strings_ struct strings places = { 0 };

	facts->failed |= !directory || tree_list(directory, &places) == -ENOMEM;
	for (size_t i = 0; i < places.count; i++) {
		_cleanup_free_ char *path = path_join(directory, places.items[i]);
		struct stat status = { 0 };

		add_file(facts, places.items[i], path);
		if (path && stat(path, &status) == 0)
			buffer_append_le(facts, status.st_mode & (S_IXUSR | S_IROTH),
					 sizeof(uint16_t));
	}
}

int image_inputs_digest(const struct image_request *request, const struct program *program,
			const char *launcher, struct digest *digest)
{
	const struct training_request *training = &request->training;
	const bool flags[] = { request->no_services, request->no_archive, training->is_wanted,
			       request->oci != NULL };
	_cleanup_strings_ struct strings words = { 0 };
	_cleanup_strings_ struct strings outer = { 0 };
	_cleanup_buffer_ struct buffer facts = { 0 };

	facts.failed = program_words(program, "", &words) < 0;
	add_text(&facts, PACKAGE_VERSION);
	add_text(&facts, RULES_VERSION);
	buffer_append(&facts, HASH_SPAN(request->jdk->fingerprint));
	buffer_append(&facts, (struct span){ (const uint8_t *)flags, sizeof(flags) });
	add_text(&facts, launcher);
	add_text(&facts, request->jlink_options);
	add_text(&facts, request->locales);
	add_texts(&facts, request->modules);
	add_texts(&facts, request->excluded_modules);
	add_texts(&facts, request->excluded);
	add_texts(&facts, training->options);
	add_text(&facts, training->client);
	add_texts(&facts, &words);
	if (training->is_wanted)
		add_texts(&facts, &request->command->arguments);
	/* These can change with no new build of the JDK. */
	add_tree(&facts, request->jdk->home, "conf");
	add_tree(&facts, request->jdk->home, "lib/security");
	facts.failed |=
		outer_libraries_list(request->jdk->home, request->jdk->home, &outer) == -ENOMEM;
	for (size_t i = 0; i < outer.count; i++)
		add_file(&facts, "", outer.items[i]);
	add_tree(&facts, program->files.top, ".");
	for (size_t i = 0; i < program->linked.count; i++) {
		add_file(&facts, "", program->linked.items[i]);
		add_tree(&facts, program->linked.items[i], ".");
	}
	*digest = digest_of(buffer_span(&facts));
	return buffer_status(&facts);
}
