#include "repo/alternatives.h"

#include <errno.h>

#include "base/cleanup.h"

static int is_gap(int byte)
{
	return strchr(" \t\r\n;\\\"'", byte) != NULL;
}

static int is_in_word(int byte)
{
	return !is_gap(byte);
}

/* Takes the next word, less its quotes. */
static struct span take_word(struct span *script)
{
	span_take_while(script, is_gap);
	return span_take_while(script, is_in_word);
}

static bool is_plain_path(const char *word)
{
	return *word == '/' && !strchr(word, '$') && !strstr(word, "/..");
}

/* Each of these is followed by a link, its name and its target. */
static bool is_link_option(struct span word)
{
	return span_is(word, "--install") || span_is(word, "--slave") ||
	       span_is(word, "--follower");
}

int alternatives_visit(struct span script,
		       int (*visit)(void *data, const char *link, const char *target), void *data)
{
	int r = 0;

	while (r >= 0 && script.size > 0) {
		struct span word = take_word(&script);
		_cleanup_free_ char *link = NULL;
		_cleanup_free_ char *target = NULL;

		if (span_starts_with(word, "#"))
			span_split(&script, '\n');
		if (!is_link_option(word))
			continue;
		link = span_dup(take_word(&script));
		take_word(&script);
		target = span_dup(take_word(&script));
		if (!link || !target)
			return -ENOMEM;
		if (is_plain_path(link) && is_plain_path(target))
			r = visit(data, link, target);
	}
	return r;
}
