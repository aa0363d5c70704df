#include "cli/classdb-commands.h"

const struct command *const classdb_commands[] = {
	&index_command,     &find_command,    &list_command,   &conflicts_command,
	&classpath_command, &addlibs_command, &dbtool_command, NULL,
};

int open_search_path(const struct invocation *call, struct search_path *path)
{
	_cleanup_strings_ struct strings places = { 0 };
	int r = listing_places(flag_value(call, "path"), &places);

	for (size_t i = 0; r >= 0 && i < places.count; i++) {
		const char *place = places.items[i];

		if (places.count > 1 && !file_exists(place))
			log_warning(call->ctx, "%s: no such directory or database", place);
		else
			r = search_path_add(call->ctx, path, place);
	}
	if (r < 0)
		return r;
	if (path->count == 0)
		return log_error(
			call->ctx, -ENOENT,
			"no class database on the path; run 'jvmdb index', or pass --path");
	return MIN(r, 0);
}

void print_providers(const struct providers *providers, struct json *json)
{
	for (size_t i = 0; i < providers->count; i++) {
		const struct provider *provider = &providers->items[i];

		if (!json) {
			print_row(provider->name, kind_name(provider->kind), provider->file->path,
				  NULL);
			continue;
		}
		json_open(json, NULL, '{');
		json_string(json, "name", provider->name);
		json_string(json, "kind", kind_name(provider->kind));
		json_string(json, "file", provider->file->path);
		json_bool(json, "class", provider->kind != KIND_RESOURCE);
		json_close(json, '}');
	}
}
