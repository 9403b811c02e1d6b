/* The floor under a busy worker's screen: its requests, ready-made and all at
 * once, with no work on the replies.
 * Usage: round_trips PORT FILE END_STREAMS ...
 * With 0 streams a reply ends with its connection, as in HTTP/1.0. */

#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { kFrameHead = 9, kHeadersFrame = 1, kEndStream = 1, kMost = 8 };
static unsigned char buffer[1 << 16];

static long number(const char* text) { return strtol(text, NULL, 10); }

static int ask(const char* port, const char* file) {
  const struct sockaddr_in to = {
      AF_INET, htons((uint16_t)number(port)), {htonl(INADDR_LOOPBACK)}};
  const int peer = socket(AF_INET, SOCK_STREAM, 0);
  const ssize_t size = read(open(file, O_RDONLY), buffer, sizeof buffer);
  if (connect(peer, (const struct sockaddr*)&to, sizeof to) != 0 ||
      write(peer, buffer, (size_t)size) != size)
    exit(1);
  return peer;
}

static void await_streams(int peer, long streams) {
  while (streams > 0) {
    if (recv(peer, buffer, kFrameHead, MSG_WAITALL) != kFrameHead) exit(1);
    streams -= buffer[3] == kHeadersFrame && (buffer[4] & kEndStream) != 0;
    const size_t length = (size_t)buffer[1] << 8 | buffer[2];
    if (length > 0) recv(peer, buffer, length, MSG_WAITALL);
  }
}

int main(int argc, char** argv) {
  int peers[kMost];
  const int count = (argc - 1) / 3 % kMost;
  for (int i = 0; i < count; ++i)
    peers[i] = ask(argv[1 + 3 * i], argv[2 + 3 * i]);
  for (int i = 0; i < count; ++i) {
    const long streams = number(argv[3 + 3 * i]);
    await_streams(peers[i], streams);
    while (streams == 0 && read(peers[i], buffer, sizeof buffer) > 0) continue;
  }
  puts("answered");
  return 0;
}
