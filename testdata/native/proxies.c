// Stands in for GIO, as a desktop whose settings name proxies for HTTP only.
#include <string.h>

void *g_proxy_resolver_get_default(void) { return "the resolver"; }

char **g_proxy_resolver_lookup(void *resolver, const char *uri, void *cancellable, void **error) {
    static char *several[] = {"http://first.invalid:3128", "socks5://second.invalid:1080", "direct://", NULL};
    static char *none[] = {"direct://", NULL};
    if (strcmp(uri, "http://shop.invalid") == 0) return several;
    return strcmp(uri, "https://shop.invalid") == 0 ? none : NULL;
}

void g_strfreev(char **list) {}
