#include "java/main-jar.h"

#include "base/text.h"
#include "format/manifest.h"
#include "java/jar.h"

int main_jar_options(struct span manifest, struct strings *options)
{
	static const char *const rules[][3] = {
		{ "Add-Exports", "--add-exports=", "=ALL-UNNAMED" },
		{ "Add-Opens", "--add-opens=", "=ALL-UNNAMED" },
		{ "Enable-Native-Access", "--enable-native-access=", "" },
	};
	int r = 0;

	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(rules); i++) {
		_cleanup_buffer_ struct buffer value = { 0 };
		_cleanup_strings_ struct strings items = { 0 };

		manifest_attribute(manifest, rules[i][0], &value);
		r = value.failed ? -ENOMEM : strings_add_split(&items, buffer_text(&value), ' ');
		for (size_t j = 0; r >= 0 && j < items.count; j++)
			r = strings_take(options, text_format("%s%s%s", rules[i][1], items.items[j],
							      rules[i][2]));
	}
	return r;
}

int run_main_class(const char *path, char **main_class, struct strings *options,
		   struct cause *cause)
{
	_cleanup_buffer_ struct buffer manifest = { 0 };
	_cleanup_buffer_ struct buffer value = { 0 };
	_cleanup_jar_ struct jar jar = JAR_CLOSED;
	int r = jar_open(&jar, path, cause);

	if (r >= 0)
		r = jar_manifest(&jar.zip, &manifest, cause);
	if (r < 0 && r != NOT_A_ZIP)
		return r;
	if (manifest_attribute(buffer_span(&manifest), "Launcher-Agent-Class", &value))
		return cause_set(
			cause, -ENOTSUP,
			"it has a Launcher-Agent-Class, so no other jar can join its class path");
	if (!manifest_attribute(buffer_span(&manifest), "Main-Class", &value))
		return value.failed ? -ENOMEM
				    : cause_set(cause, -ENOEXEC, "not a jar with a Main-Class");
	free(*main_class);
	*main_class = span_dup(span_trim(buffer_span(&value)));
	return *main_class ? main_jar_options(buffer_span(&manifest), options) : -ENOMEM;
}
