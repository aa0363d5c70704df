/* read-record ARCHIVE: prints what the record beside it says. The archive need not be there. */
#include <stdio.h>

#include "cds/record.h"

int main(int argc, char **argv)
{
	_cleanup_cds_record_ struct cds_record record = { 0 };
	struct cause cause = { "it takes one archive" };

	if (argc != 2 || cds_record_load(&record, argv[1], &cause) < 0)
		return fprintf(stderr, "%s\n", cause.text) != 0;
	printf("%s %s %u\n", jsa_kind_name(record.kind), record.main, record.jdk_feature);
	for (size_t i = 0; i < record.jars.count; i++) {
		char hex[2 * sizeof(struct digest) + 1];

		hex_encode(HASH_SPAN(record.jars.items[i].id.digest), hex);
		printf("%s %llu %s\n", record.jars.items[i].id.name,
		       (unsigned long long)record.jars.items[i].id.size, hex);
	}
	for (size_t i = 0; i < record.slots.count; i++)
		printf("slot %d\n", record.slots.items[i]);
	return 0;
}
