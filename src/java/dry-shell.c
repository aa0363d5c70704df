#include "java/dry-shell.h"

#include <ctype.h>
#include <errno.h>

#include "base/text.h"
#include "java/shell.h"

enum {
	MAX_DEPTH = 8,
	MAX_WORK = 4 << 20, /* bytes that are expanded */
};

struct variable {
	char *value; /* or NULL */
	bool is_exported;
};

struct expansion {
	struct dry_shell *shell;
	struct strings *fields; /* or NULL, if the word stays whole */
	struct buffer field;
	bool is_begun; /* the field counts even if it is empty */
};

static void drop_variable(void *variable)
{
	free(((struct variable *)variable)->value);
	free(variable);
}

void dry_shell_release(struct dry_shell *shell)
{
	table_destroy(&shell->variables, drop_variable);
}

static const char *value_of(const struct dry_shell *shell, struct span name)
{
	static const char *const of_login[] = { "DISPLAY", "EUID", "HOSTNAME",   "LANG",  "LOGNAME",
						"OSTYPE",  "PATH", "PWD",        "SHELL", "TERM",
						"UID",     "USER", "BASH_SOURCE" };
	const struct variable *variable = table_get(&shell->variables, name);

	if (variable)
		return variable->value;
	for (size_t i = 0; i < ARRAY_SIZE(of_login); i++)
		if (span_is(name, of_login[i]))
			return DRY_UNKNOWN;
	return span_is(name, "HOME") ? "~" DRY_UNKNOWN : NULL;
}

const char *dry_shell_get(const struct dry_shell *shell, const char *name)
{
	return value_of(shell, span_of(name));
}

const char *dry_shell_getenv(const struct dry_shell *shell, const char *name)
{
	const struct variable *variable = table_get(&shell->variables, span_of(name));

	return variable && variable->is_exported ? variable->value : NULL;
}

/* IFS and PATH change how words are split, and which java is found. */
int dry_shell_set(struct dry_shell *shell, struct span name, const char *value)
{
	struct variable *variable = table_intern(&shell->variables, name, sizeof(*variable));
	char *copy = variable && value ? strdup(value) : NULL;

	if (!variable || (value && !copy))
		return -ENOMEM;
	free(variable->value);
	variable->value = copy;
	variable->is_exported &= value != NULL;
	return span_is(name, "IFS") || span_is(name, "PATH") ? -ENOTSUP : 0;
}

int dry_shell_export(struct dry_shell *shell, struct span name)
{
	struct span rest = name;
	int r = shell_take_name(&rest).size > 0 && rest.size == 0
			? dry_shell_set(shell, name, value_of(shell, name))
			: -ENOTSUP;

	if (r >= 0)
		((struct variable *)table_get(&shell->variables, name))->is_exported = true;
	return r;
}

static void skip(struct span *text, size_t count)
{
	*text = span_slice(*text, MIN(count, text->size), text->size);
}

/* What closes the quotes or the substitution that TEXT starts with, or 0. */
static char closer_of(struct span text, char outer)
{
	if (span_starts_with(text, "$(") || (outer == ')' && span_starts_with(text, "(")))
		return ')';
	if (span_starts_with(text, "${"))
		return '}';
	return (char)(text.data[0] == '`' || (outer != '"' && strchr("'\"", text.data[0]))
			      ? text.data[0]
			      : 0);
}

/* Skips a byte, an escape, or all that is in quotes or in a substitution. */
static int skip_part(struct span *text, char outer, unsigned depth)
{
	const char closer = closer_of(*text, outer);
	int r = depth < MAX_DEPTH ? 0 : -ENOTSUP;

	skip(text, text->data[0] == '\\' || (closer && text->data[0] == '$') ? 2 : 1);
	while (r >= 0 && closer && text->size > 0 && text->data[0] != (uint8_t)closer)
		if (closer == '\'')
			skip(text, 1);
		else
			r = skip_part(text, closer, depth + 1);
	if (closer && text->size == 0)
		return -ENOTSUP;
	skip(text, closer != 0);
	return r;
}

static void skip_spacing(struct span *text)
{
	span_take_while(text, isblank);
	while (span_starts_with(*text, "\\\n")) {
		skip(text, 2);
		span_take_while(text, isblank);
	}
	while (span_starts_with(*text, "#") && span_contains(*text, '\n'))
		skip(text,
		     (size_t)((const uint8_t *)memchr(text->data, '\n', text->size) - text->data));
	if (span_starts_with(*text, "#"))
		skip(text, text->size);
}

/* Where messages go does not matter. */
static bool skip_redirection(struct span *text)
{
	static const char *const harmless[] = { "2>&1",        ">&2",         "1>&2",
						">/dev/null",  "> /dev/null", "2>/dev/null",
						"2> /dev/null" };

	for (size_t i = 0; i < ARRAY_SIZE(harmless); i++)
		if (span_starts_with(*text, harmless[i])) {
			skip(text, strlen(harmless[i]));
			return true;
		}
	return false;
}

int dry_shell_take_word(struct span *text, struct span *word)
{
	int r = 0;

	do
		skip_spacing(text);
	while (skip_redirection(text));
	*word = *text;
	while (r >= 0 && text->size > 0 && !strchr(" \t\n;&|", text->data[0]))
		r = strchr("<>()\r", text->data[0]) ? -ENOTSUP : skip_part(text, 0, 0);
	word->size -= text->size;
	return r;
}

static int end_field(struct expansion *expansion)
{
	int r = expansion->is_begun || expansion->field.size > 0
			? strings_add(expansion->fields, buffer_text(&expansion->field))
			: 0;

	buffer_truncate(&expansion->field, 0);
	expansion->is_begun = false;
	return r;
}

static int append(struct expansion *expansion, struct span text, bool is_quoted)
{
	int r = (expansion->shell->work += text.size + 1) <= MAX_WORK ? 0 : -ENOTSUP;

	for (size_t i = 0; r >= 0 && i < text.size; i++) {
		const uint8_t byte = text.data[i];

		if (is_quoted || !expansion->fields)
			buffer_append_byte(&expansion->field, byte);
		else if (strchr(" \t\n", byte))
			r = end_field(expansion);
		else
			buffer_append_byte(&expansion->field,
					   byte == '*' ? (uint8_t)*DRY_STAR : byte);
	}
	return r;
}

static int pass_arguments(struct expansion *expansion)
{
	expansion->shell->arguments_passed++;
	return append(expansion, span_of(""), true);
}

static int expand(struct expansion *expansion, struct span text, char quote);

/* INSIDE is what is between the braces: a name, and perhaps one of -, = and + with a word. */
static int expand_braces(struct expansion *expansion, struct span inside, char quote)
{
	const struct span name = shell_take_name(&inside);
	const char *value = value_of(expansion->shell, name);
	const bool has_colon = span_starts_with(inside, ":");
	const bool is_set = value && (*value || !has_colon);

	skip(&inside, has_colon);
	if (span_is(name, "1") && span_is(inside, "+\"$@\""))
		return pass_arguments(expansion);
	if (span_starts_with(inside, "=") || span_starts_with(inside, "?") ||
	    (inside.size == 0 && !value && expansion->shell->is_strict))
		return -ENOTSUP;
	if (name.size == 0 || isdigit(name.data[0]) ||
	    (inside.size > 0 && !strchr("-+", inside.data[0])))
		return append(expansion, span_of(DRY_UNKNOWN), quote);
	expansion->shell->has_choice |= inside.size > 1;
	if (inside.size > 0 && is_set == (inside.data[0] == '+'))
		return expand(expansion, span_slice(inside, 1, inside.size), quote);
	return append(expansion, span_of(is_set ? value : ""), quote);
}

/* Takes what follows a dollar sign from *TEXT. */
static int expand_parameter(struct expansion *expansion, struct span *text, char quote)
{
	const struct span name = shell_take_name(text);
	const bool is_arguments = span_starts_with(*text, "@") || span_starts_with(*text, "*");

	if (name.size > 0)
		return expand_braces(expansion, name, quote);
	if (text->size == 0 || !strchr("@*#?$!", text->data[0]))
		return -ENOTSUP;
	skip(text, 1);
	return is_arguments ? pass_arguments(expansion)
			    : append(expansion, span_of(DRY_UNKNOWN), quote);
}

/* PART is what skip_part() skips. */
static int expand_part(struct expansion *expansion, struct span part, char quote)
{
	const char closer = closer_of(part, quote);
	const struct span inside =
		closer ? span_slice(part, 1 + (part.data[0] == '$'), part.size - 1) : part;

	if (span_is(part, "\\\n"))
		return 0;
	if (span_is(part, "\"$@\"") || span_is(part, "\"${@}\"") || span_is(part, "${@}"))
		return pass_arguments(expansion);
	expansion->is_begun |= closer == '"' || closer == '\'';
	switch (closer) {
	case '\'':
		return append(expansion, inside, true);
	case '"':
		return expand(expansion, inside, closer);
	case '}':
		return expand_braces(expansion, inside, quote);
	case ')':
	case '`':
		return append(expansion, span_of(DRY_UNKNOWN), quote);
	default:
		if (part.size == 1)
			return append(expansion, part, quote);
		return append(expansion,
			      span_slice(part, !quote || strchr("$`\"\\", part.data[1]), 2), true);
	}
}

static int expand(struct expansion *expansion, struct span text, char quote)
{
	int r = 0;

	while (r >= 0 && text.size > 0) {
		struct span part = text;

		r = skip_part(&text, quote, 0);
		part.size -= text.size;
		if (r >= 0)
			r = span_is(part, "$") ? expand_parameter(expansion, &text, quote)
					       : expand_part(expansion, part, quote);
	}
	return r < 0 ? r : buffer_status(&expansion->field);
}

int dry_shell_expand(struct dry_shell *shell, struct span word, struct strings *fields)
{
	struct expansion expansion = { shell, .fields = fields };
	int r = expand(&expansion, word, 0);

	if (r >= 0)
		r = end_field(&expansion);
	buffer_release(&expansion.field);
	return r;
}

bool dry_shell_is_assignment(struct span word)
{
	return shell_take_name(&word).size > 0 && span_starts_with(word, "=");
}

int dry_shell_assign(struct dry_shell *shell, struct span word, bool exports)
{
	const struct span name = span_split(&word, '=');
	struct expansion expansion = { .shell = shell };
	int r = expand(&expansion, word, 0);

	if (r >= 0)
		r = dry_shell_set(shell, name, buffer_text(&expansion.field));
	buffer_release(&expansion.field);
	return r < 0 || !exports ? r : dry_shell_export(shell, name);
}

int dry_shell_glob(const char *field, struct strings *files)
{
	int r = strings_take(files, text_replace(strdup(field), *DRY_STAR, *DRY_FIRST));

	return r < 0 || !strchr(field, *DRY_STAR)
		       ? r
		       : strings_take(files, text_replace(strdup(field), *DRY_STAR, *DRY_SECOND));
}
