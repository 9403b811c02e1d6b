// Tells every host whether any of them wants to stop. A real trainer adds that
// one number to the all-reduce of its gradients; this stands in for it.

#ifndef TRAINER_STOP_VOTE_H_
#define TRAINER_STOP_VOTE_H_

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

class StopVote {
 public:
  // Rank 0 listens at `address`, which is "host:port", and the others call it.
  StopVote(const std::string& address, int rank, int hosts)
      : leads_(rank == 0) {
    constexpr int kSecondsToMeet = 300;
    const size_t colon = address.rfind(':');
    const size_t bracket = address.front() == '[' ? 1 : 0;
    const std::string host = address.substr(bracket, colon - 2 * bracket);
    for (int waited = 0;
         hosts > 1 && !Meet(host, address.substr(colon + 1), hosts); ++waited) {
      if (waited == kSecondsToMeet) {
        std::perror(address.c_str());
        std::exit(1);
      }
      sleep(1);
    }
  }

  // A host that has gone counts as one that wants to stop.
  bool AnyHost(bool wants_to_stop) const {
    char stop = wants_to_stop ? 1 : 0;
    if (!leads_) Tell(stop);
    for (const int peer : peers_) {
      char theirs = 1;
      if (recv(peer, &theirs, 1, 0) != 1 || theirs != 0) stop = 1;
    }
    if (leads_) Tell(stop);
    return stop != 0;
  }

 private:
  bool Meet(const std::string& host, const std::string& port, int hosts) {
    const addrinfo stream{0, AF_UNSPEC, SOCK_STREAM};
    addrinfo* place = nullptr;
    if (getaddrinfo(host.c_str(), port.c_str(), &stream, &place) != 0)
      return false;
    const int own = socket(place->ai_family, SOCK_STREAM, 0);
    const int yes = 1;
    setsockopt(own, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
    const bool met = leads_
                         ? bind(own, place->ai_addr, place->ai_addrlen) == 0 &&
                               listen(own, hosts) == 0
                         : connect(own, place->ai_addr, place->ai_addrlen) == 0;
    freeaddrinfo(place);
    if (met && !leads_) peers_.push_back(dup(own));
    for (int rank = 1; met && leads_ && rank < hosts; ++rank)
      peers_.push_back(accept(own, nullptr, nullptr));
    close(own);
    return met;
  }

  void Tell(char stop) const {
    for (const int peer : peers_) send(peer, &stop, 1, MSG_NOSIGNAL);
  }

  bool leads_;
  std::vector<int> peers_;
};

#endif  // TRAINER_STOP_VOTE_H_
