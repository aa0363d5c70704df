#include "java/shell.h"

#include <ctype.h>
#include <errno.h>

#include "base/text.h"

#define FROM_ENVIRONMENT "\1"
#define QUOTES "\"'\\"
#define SEPARATORS ":=,(){}[]|<>&"

/* What is past one of these is unknown. */
enum {
	MAX_VALUES = 1024,
	MAX_VALUE_SIZE = 512,
	MAX_DEPTH = 4,
	MAX_WORK = 1000000,
};

static int expand(struct shell *shell, struct span word, unsigned depth, struct strings *values);

static void drop_variable(void *values)
{
	strings_release(values);
	free(values);
}

void shell_release(struct shell *shell)
{
	table_destroy(&shell->variables, drop_variable);
}

static int is_in_name(int byte)
{
	return isalnum(byte) || byte == '_';
}

struct span shell_take_name(struct span *word)
{
	return span_take_while(word, is_in_name);
}

static int is_quote(int byte)
{
	return strchr(QUOTES, byte) != NULL;
}

static int is_plain(int byte)
{
	return !strchr(QUOTES SEPARATORS "$`", byte);
}

static bool can_afford(struct shell *shell, size_t count)
{
	shell->work += count;
	return count <= MAX_VALUES && shell->work <= MAX_WORK;
}

/* Takes ${NAME...}, NAME or (COMMAND from WORD, which comes after a dollar sign. */
static int take_reference(struct shell *shell, struct span *word, unsigned depth,
			  struct strings *values)
{
	bool is_braced = span_starts_with(*word, "{");
	bool is_command = span_starts_with(*word, "(");
	struct span rest = span_slice(*word, is_braced || is_command, word->size);
	const struct span name = shell_take_name(&rest);
	const struct strings *known = table_get(&shell->variables, name);
	struct span operation = is_braced ? span_split(&rest, '}') : span_of("");
	int r;

	*word = rest;
	operation = span_slice(operation, span_starts_with(operation, ":"), operation.size);
	if (is_command || name.size == 0 || isdigit(name.data[0]) || depth == MAX_DEPTH ||
	    (operation.size > 0 && !strchr("-=+[", operation.data[0])) ||
	    (known && !can_afford(shell, known->count)))
		return strings_add(values, SHELL_UNKNOWN);
	r = known ? strings_add_all(values, known)
		  : strings_add(values, shell->has_hidden && !span_is(name, "CLASSPATH")
						? SHELL_UNKNOWN
						: FROM_ENVIRONMENT);
	return r < 0 || operation.size == 0 || operation.data[0] == '['
		       ? r
		       : expand(shell, span_slice(operation, 1, operation.size), depth + 1, values);
}

/* Ends each of HEADS, which it leaves empty. */
static int finish(struct strings *heads, struct strings *values)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < heads->count; i++)
		if (heads->items[i][strspn(heads->items[i], FROM_ENVIRONMENT)])
			r = strings_add(values, text_replace(heads->items[i], *FROM_ENVIRONMENT,
							     *SHELL_UNKNOWN));
	strings_release(heads);
	return r;
}

/* Makes HEADS all the ways in which one of them goes on with one of TAILS. */
static int combine(struct shell *shell, struct strings *heads, const struct strings *tails)
{
	_cleanup_strings_ struct strings old = *heads;
	int r = old.count > 0 ? 0 : strings_add(&old, "");

	*heads = (struct strings){ 0 };
	if (r >= 0 && !can_afford(shell, old.count * tails->count))
		return strings_add(heads, SHELL_UNKNOWN);
	for (size_t i = 0; r >= 0 && i < old.count; i++)
		for (size_t j = 0; r >= 0 && j < MAX(tails->count, 1U); j++) {
			const char *tail = tails->count > 0 ? tails->items[j] : "";

			r = strlen(old.items[i]) + strlen(tail) > MAX_VALUE_SIZE
				    ? strings_add(heads, SHELL_UNKNOWN)
				    : strings_take(heads, text_format("%s%s", old.items[i], tail));
		}
	return r;
}

static bool any_is_jar(const struct strings *heads)
{
	for (size_t i = 0; i < heads->count; i++)
		if (ends_with(heads->items[i], ".jar"))
			return true;
	return false;
}

/* A variable that follows a jar is a separator. A bracket before a slash closes what is computed.
 */
static int expand(struct shell *shell, struct span word, unsigned depth, struct strings *values)
{
	_cleanup_strings_ struct strings heads = { 0 };
	int r = 0;

	for (span_take_while(&word, is_quote); r >= 0 && word.size > 0;) {
		_cleanup_strings_ struct strings tails = { 0 };
		const struct span plain = span_take_while(&word, is_plain);
		const uint8_t mark = plain.size > 0 ? 0 : word.data[0];
		bool goes_on = true;

		word = span_slice(word, mark != 0, word.size);
		if (mark == '$')
			r = take_reference(shell, &word, depth, &tails);
		if (mark == '`')
			shell_take_name(&word);
		span_take_while(&word, is_quote);
		if (!mark)
			r = strings_take(&tails, span_dup(plain));
		else if ((mark == '`' && !any_is_jar(&heads)) ||
			 (strchr(")}", mark) && span_starts_with(word, "/")))
			r = strings_add(&tails, SHELL_UNKNOWN);
		else
			goes_on = mark == '$';
		if (r >= 0 && mark && (!goes_on || any_is_jar(&heads)))
			r = finish(&heads, values);
		if (r >= 0 && goes_on)
			r = combine(shell, &heads, &tails);
	}
	return r < 0 ? r : finish(&heads, values);
}

int shell_expand(struct shell *shell, struct span word, struct strings *values)
{
	return expand(shell, word, 0, values);
}

int shell_assign(struct shell *shell, struct span name, const struct strings *values)
{
	struct strings *known =
		values->count > 0 ? table_intern(&shell->variables, name, sizeof(*known)) : NULL;
	int r;

	if (!known)
		return values->count > 0 ? -ENOMEM : 0;
	if (!can_afford(shell, known->count + values->count)) {
		strings_release(known);
		return strings_add(known, SHELL_UNKNOWN);
	}
	r = strings_add_all(known, values);
	strings_sort(known);
	return r;
}

void shell_forget(struct shell *shell, struct span name)
{
	struct strings *known = table_get(&shell->variables, name);

	if (known)
		strings_release(known);
}
