#include "jmods/module/rules.h"

#include <fnmatch.h>

#include "base/process.h"
#include "base/text.h"

enum {
	RULES_MAX_SIZE = 1 << 20
};

static struct rule *find_rule(const struct rules *rules, struct span keyword)
{
	for (size_t i = 0; i < rules->list.count; i++)
		if (span_is(keyword, rules->list.items[i].keyword))
			return &rules->list.items[i];
	return NULL;
}

int rules_add(struct rules *rules, struct span keyword, struct span pattern)
{
	struct rule *rule = find_rule(rules, keyword);

	if (!rule) {
		_cleanup_free_ char *copy = span_dup(keyword);

		rule = copy ? ARRAY_ADD(&rules->list) : NULL;
		if (!rule)
			return -ENOMEM;
		rule->keyword = TAKE_PTR(copy);
	}
	return strings_take(&rule->patterns, span_dup(pattern));
}

static struct span next_word(struct span *line)
{
	struct span rest = *line;
	size_t length = 0;

	while (length < rest.size && rest.data[length] != ' ' && rest.data[length] != '\t')
		length++;
	*line = span_trim(span_slice(rest, length, rest.size));
	return span_slice(rest, 0, length);
}

int rules_load(const struct context *ctx, const char *path, struct rules *rules)
{
	_cleanup_buffer_ struct buffer text = { 0 };
	_cleanup_free_ char *installed = NULL;
	struct span line;
	int r = path ? 0 : process_installed_path(JVMDB_DATADIR, RULES_NAME, &installed);

	if (r < 0)
		return log_errno(ctx, r, RULES_NAME);
	path = path ? path : installed;
	r = file_load(path, RULES_MAX_SIZE, &text);
	if (r < 0)
		return log_errno(ctx, r, path);

	for (struct lines lines = lines_of(buffer_span(&text)); lines_next(&lines, &line);) {
		struct span keyword = next_word(&line);

		if (line.size == 0)
			return log_error(ctx, -EBADMSG, "%s:%zu: a keyword with no pattern", path,
					 lines.number);
		while (line.size > 0)
			if (rules_add(rules, keyword, next_word(&line)) < 0)
				return -ENOMEM;
	}
	return 0;
}

void rules_release(struct rules *rules)
{
	for (size_t i = 0; i < rules->list.count; i++) {
		free(rules->list.items[i].keyword);
		strings_release(&rules->list.items[i].patterns);
	}
	free(rules->list.items);
	*rules = (struct rules){ 0 };
}

static bool rule_matches(const struct rule *rule, const char *path)
{
	for (size_t i = 0; rule && i < rule->patterns.count; i++)
		if (fnmatch(rule->patterns.items[i], path, 0) == 0)
			return true;
	return false;
}

bool rules_match(const struct rules *rules, const char *keyword, const char *path)
{
	return rule_matches(find_rule(rules, span_of(keyword)), path);
}

const char *rules_owner(const struct rules *rules, const struct jimage *image, const char *path)
{
	for (size_t i = 0; i < rules->list.count; i++) {
		const struct rule *rule = &rules->list.items[i];

		if (rule_matches(rule, path) && jimage_module(image, rule->keyword))
			return rule->keyword;
	}
	return NULL;
}
