/* Stands for a process on standby under a later wavetap. It fails if it is sent anything. */
#include "tracer/events.h"

#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>

int main(void) {
    static const char greeting[] = "protocol 99, format 7";
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length = 1 + sprintf(address.sun_path + 1, "wavetap-standby.%d-%lu", getpid(), (unsigned long)now_ns());
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    REQUIRE(bind(listener, (struct sockaddr *)&address, offsetof(struct sockaddr_un, sun_path) + length) == 0);
    REQUIRE(listen(listener, 1) == 0);
    puts("done");
    fflush(stdout);
    int connection = accept(listener, NULL, NULL);
    REQUIRE(write(connection, greeting, sizeof greeting) == sizeof greeting);
    char byte;
    REQUIRE(read(connection, &byte, 1) == 0);
    return read(0, &byte, 1);
}
