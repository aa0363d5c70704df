#include "java/dry-run.h"

#include <errno.h>

#include "base/text.h"

enum {
	MAX_DEPTH = 8,
	MAX_STEPS = 100000,
};

/* It reads the text as it goes, as sh does. What is not active is only passed over. */
struct parser {
	struct dry_run *run;
	struct span text;
	unsigned depth;
	size_t steps;
};

static int run_list(struct parser *parser, bool is_active, struct span *closer);

void dry_run_release(struct dry_run *run)
{
	dry_shell_release(&run->shell);
	strings_release(&run->java);
	strings_release(&run->environment);
	free(run->directory);
}

static bool take_operator(struct parser *parser, const char *operator)
{
	const bool is_there = span_starts_with(parser->text, operator);

	if (is_there)
		parser->text = span_slice(parser->text, strlen(operator), parser->text.size);
	return is_there;
}

static int take_word(struct parser *parser, struct span *word)
{
	return ++parser->steps <= MAX_STEPS ? dry_shell_take_word(&parser->text, word) : -ENOTSUP;
}

/* *WORD is empty only at the end of the script. */
static int take_first_word(struct parser *parser, struct span *word)
{
	int r;

	do
		r = take_word(parser, word);
	while (r >= 0 && word->size == 0 && take_operator(parser, "\n"));
	return r >= 0 && word->size == 0 && parser->text.size > 0 ? -ENOTSUP : r;
}

/* Expands WORD and those that follow it in its command. */
static int take_fields(struct parser *parser, struct span word, bool is_active,
		       struct strings *fields)
{
	int r = 0;

	while (r >= 0 && word.size > 0) {
		r = is_active ? dry_shell_expand(&parser->run->shell, word, fields) : 0;
		if (r >= 0)
			r = take_word(parser, &word);
	}
	return r;
}

static int run_export(struct parser *parser, bool is_active)
{
	struct span word;
	int r = take_word(parser, &word);

	while (r >= 0 && word.size > 0) {
		if (is_active)
			r = dry_shell_is_assignment(word)
				    ? dry_shell_assign(&parser->run->shell, word, true)
				    : dry_shell_export(&parser->run->shell, word);
		if (r >= 0)
			r = take_word(parser, &word);
	}
	return r;
}

/* A command's words are expanded before the assignments that lead it, which are for it alone. */
static int run_simple(struct parser *parser, struct span word, bool is_active)
{
	_cleanup_strings_ struct strings fields = { 0 };
	struct span assignments = { word.data, word.size + parser->text.size };
	struct dry_run *run = parser->run;
	const bool had_java = run->java.count > 0;
	size_t count = 0;
	int r = 0;

	for (; r >= 0 && dry_shell_is_assignment(word); count++)
		r = take_word(parser, &word);
	if (r >= 0)
		r = take_fields(parser, word, is_active, &fields);
	for (size_t i = 0; r >= 0 && is_active && i < count; i++) {
		r = dry_shell_take_word(&assignments, &word);
		if (r >= 0)
			r = dry_shell_assign(&run->shell, word, fields.count > 0);
	}
	if (r < 0 || !is_active || fields.count == 0)
		return r;
	r = dry_run_command(run, fields.items);
	return r >= 0 && count > 0 && (had_java || run->java.count == 0) ? -ENOTSUP : r;
}

static int run_until(struct parser *parser, bool is_active, const char *wanted)
{
	struct span closer;
	int r = run_list(parser, is_active, &closer);

	return r < 0 || span_is(closer, wanted) ? r : -ENOTSUP;
}

static int run_if(struct parser *parser, bool is_active)
{
	struct span closer = span_of("elif");
	int r = 0;

	while (r >= 0 && span_is(closer, "elif")) {
		bool is_taken;

		r = run_until(parser, is_active, "then");
		is_taken = is_active && !parser->run->has_failed;
		if (r >= 0)
			r = run_list(parser, is_taken, &closer);
		is_active &= !is_taken;
	}
	parser->run->has_failed &= !is_active;
	if (r >= 0 && span_is(closer, "else"))
		return run_until(parser, is_active, "fi");
	return r < 0 || span_is(closer, "fi") ? r : -ENOTSUP;
}

static int take_loop_values(struct parser *parser, bool is_active, struct strings *values)
{
	_cleanup_strings_ struct strings fields = { 0 };
	struct span word;
	int r = take_word(parser, &word);

	if (r >= 0)
		r = span_is(word, "in") ? take_word(parser, &word) : -ENOTSUP;
	if (r >= 0)
		r = take_fields(parser, word, is_active, &fields);
	for (size_t i = 0; r >= 0 && i < fields.count; i++)
		r = strchr(fields.items[i], *DRY_UNKNOWN) ? -ENOTSUP
							  : dry_shell_glob(fields.items[i], values);
	take_operator(parser, ";");
	if (r >= 0)
		r = take_first_word(parser, &word);
	return r < 0 || span_is(word, "do") ? r : -ENOTSUP;
}

static int run_for(struct parser *parser, bool is_active)
{
	_cleanup_strings_ struct strings values = { 0 };
	struct span name, body;
	int r = take_word(parser, &name);

	if (r >= 0)
		r = take_loop_values(parser, is_active, &values);
	body = parser->text;
	for (size_t i = 0; r >= 0 && i < values.count; i++) {
		parser->text = body;
		r = dry_shell_set(&parser->run->shell, name, values.items[i]);
		if (r >= 0)
			r = run_until(parser, true, "done");
	}
	return r < 0 || values.count > 0 ? r : run_until(parser, false, "done");
}

static int run_command(struct parser *parser, struct span word, bool is_active)
{
	int r;

	is_active &= !parser->run->is_over;
	parser->run->has_failed &= !is_active;
	if (span_is(word, "export"))
		return run_export(parser, is_active);
	if (!span_is(word, "if") && !span_is(word, "for"))
		return word.size > 0 ? run_simple(parser, word, is_active) : -ENOTSUP;
	r = ++parser->depth > MAX_DEPTH ? -ENOTSUP
	    : span_is(word, "if")       ? run_if(parser, is_active)
					: run_for(parser, is_active);
	parser->depth--;
	if (r >= 0)
		r = take_word(parser, &word);
	return r < 0 || word.size == 0 ? r : -ENOTSUP;
}

/* Runs the command that starts with WORD, and those that && and || join to it. */
static int run_chain(struct parser *parser, struct span word, bool is_active)
{
	int r = run_command(parser, word, is_active);

	for (bool is_or;
	     r >= 0 && ((is_or = take_operator(parser, "||")) || take_operator(parser, "&&"));) {
		r = take_first_word(parser, &word);
		if (r >= 0)
			r = run_command(parser, word,
					is_active && parser->run->has_failed == is_or);
	}
	return r;
}

static bool closes_list(struct span word)
{
	return word.size == 0 || span_is(word, "then") || span_is(word, "elif") ||
	       span_is(word, "else") || span_is(word, "fi") || span_is(word, "do") ||
	       span_is(word, "done");
}

/* sh rejects an empty list, and does not read on after the command that ends the script. */
static int run_list(struct parser *parser, bool is_active, struct span *closer)
{
	int r = take_first_word(parser, closer);

	if (r >= 0 && closes_list(*closer))
		return -ENOTSUP;
	while (r >= 0 && !closes_list(*closer)) {
		r = run_chain(parser, *closer, is_active);
		take_operator(parser, ";");
		closer->size = 0;
		if (r >= 0 && !(parser->run->is_over && parser->depth == 0 &&
				span_starts_with(parser->text, "\n")))
			r = take_first_word(parser, closer);
	}
	return r;
}

int dry_run_script(struct dry_run *run, struct span text)
{
	int r = run_until(&(struct parser){ run, .text = text }, true, "");

	return r >= 0 && run->java.count == 0 ? -ENOTSUP : r;
}
