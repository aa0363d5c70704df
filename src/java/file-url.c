#include "java/file-url.h"

#include <ctype.h>

#include "base/text.h"

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+-~@,$&'()"

bool url_is_plain(const char *path)
{
	return !path[strspn(path, PLAIN)];
}

bool url_is_certain(const char *path)
{
	return !path[strspn(path, PLAIN " ")];
}

void url_encode(const char *path, struct buffer *out)
{
	for (; *path; path++) {
		if (strchr(PLAIN, *path))
			buffer_append_byte(out, (uint8_t)*path);
		else
			buffer_printf(out, "%%%02x", (uint8_t)*path);
	}
}

char *url_of_path(const char *path)
{
	_cleanup_buffer_ struct buffer url = { 0 };

	buffer_append(&url, span_of("file:"));
	url_encode(path, &url);
	return url.failed ? NULL : strdup(buffer_text(&url));
}

bool url_decode(struct span text, struct buffer *out)
{
	for (size_t i = 0; i < text.size; i++) {
		char digits[3] = { 0 };
		uint8_t byte = text.data[i];

		if (byte == '%') {
			if (text.size - i < 3 || !isxdigit(text.data[i + 1]) ||
			    !isxdigit(text.data[i + 2]))
				return false;
			memcpy(digits, text.data + i + 1, 2);
			byte = (uint8_t)strtoul(digits, NULL, 16);
			i += 2;
		}
		if (byte == 0)
			return false;
		buffer_append_byte(out, byte);
	}
	return true;
}
