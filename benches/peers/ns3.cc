// The four workloads on ns-3's event core, with no packets or devices in the way.
//
// Usage: ns3 ALGORITHM N MAX_DELAY SCHEDULER UIDS
// UIDS holds N little-endian 32-bit uids for each trial. Prints the seconds, the messages, the
// trials that elected the largest uid, and the sum of the trials' times.

#include <ns3/core-module.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <random>
#include <vector>

using namespace ns3;

namespace {

uint32_t n, side, maxDelay;
const uint32_t *uids;
uint64_t messages;
int64_t lastDecision;
std::vector<int64_t> lastArrival;
std::vector<uint32_t> leaders;
// Faster than ns-3's own UniformRandomVariable.
std::mt19937 generator(1);

// The delay of the next message on a FIFO link.
Time Delay(uint32_t link) {
  ++messages;
  if (maxDelay == 1) return TimeStep(1);
  int64_t now = Simulator::Now().GetTimeStep();
  int64_t drawn = 1 + (uint64_t(generator()) * maxDelay >> 32);
  lastArrival[link] = std::max(lastArrival[link], now + drawn);
  return TimeStep(lastArrival[link] - now);
}

void Decide(uint32_t node, uint32_t leader) {
  leaders[node] = leader;
  lastDecision = Simulator::Now().GetTimeStep();
}

uint32_t Next(uint32_t node) { return node + 1 == n ? 0 : node + 1; }

void Elected(uint32_t node, uint32_t leader) {
  if (leader == uids[node]) return;
  Decide(node, leader);
  Simulator::Schedule(Delay(node), &Elected, Next(node), leader);
}

void Token(uint32_t node, uint32_t uid) {
  if (uid > uids[node]) {
    Simulator::Schedule(Delay(node), &Token, Next(node), uid);
  } else if (uid == uids[node]) {
    Decide(node, uid);
    Simulator::Schedule(Delay(node), &Elected, Next(node), uid);
  }
}

// A neighbour is at most one round ahead, so two inboxes are enough.
struct Flooder {
  uint32_t largest, round, arrived[2], heard[2];
};
std::vector<Flooder> flooders;

void Envelope(uint32_t node, uint32_t round, uint32_t uid);

void Flood(uint32_t node) {
  uint32_t row = node / side, column = node % side;
  uint32_t around[] = {row * side + (column + 1) % side, row * side + (column + side - 1) % side,
                       (row + 1) % side * side + column, (row + side - 1) % side * side + column};
  for (uint32_t port = 0; port < 4; ++port) {
    Simulator::Schedule(Delay(4 * node + port), &Envelope, around[port], flooders[node].round, flooders[node].largest);
  }
}

void Envelope(uint32_t node, uint32_t round, uint32_t uid) {
  Flooder &self = flooders[node];
  ++self.arrived[round % 2];
  self.heard[round % 2] = std::max(self.heard[round % 2], uid);
  while (self.arrived[self.round % 2] == 4) {
    self.arrived[self.round % 2] = 0;
    self.largest = std::max(self.largest, self.heard[self.round % 2]);
    if (self.round++ == side / 2 * 2) return Decide(node, self.largest);
    Flood(node);
  }
}

}  // namespace

int main(int, char **arguments) {
  bool floods = std::string(arguments[1]) == "floodmax";
  n = std::stoul(arguments[2]);
  side = std::lround(std::sqrt(n));
  maxDelay = std::stoul(arguments[3]);
  std::ifstream file(arguments[5], std::ios::binary | std::ios::ate);
  std::vector<uint32_t> all(file.tellg() / 4);
  file.seekg(0).read(reinterpret_cast<char *>(all.data()), 4 * all.size());

  auto began = std::chrono::steady_clock::now();
  ObjectFactory scheduler(std::string("ns3::") + arguments[4] + "Scheduler");
  if (std::string(arguments[4]) == "Calendar") scheduler.Set("Reverse", BooleanValue(true));
  Simulator::SetScheduler(scheduler);
  // Until its first run, ns-3 keeps a record of every Time.
  Simulator::Run();
  uint64_t elected = 0, ticks = 0;
  // One simulator serves all trials, which is faster than building one for each.
  for (uids = all.data(); uids < all.data() + all.size(); uids += n) {
    int64_t start = Simulator::Now().GetTimeStep();
    lastArrival.assign(floods ? 4 * n : n, 0);
    leaders.assign(n, 0);
    flooders.assign(floods ? n : 0, Flooder{});
    for (uint32_t node = 0; node < n; ++node) {
      if (floods) {
        flooders[node] = {uids[node], 1, {}, {}};
        Flood(node);
      } else {
        Simulator::Schedule(Delay(node), &Token, Next(node), uids[node]);
      }
    }
    Simulator::Run();
    elected += std::count(leaders.begin(), leaders.end(), n) == n;
    ticks += lastDecision - start;
  }
  std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  std::printf("%f %lu %lu %lu\n", took.count(), messages, elected, ticks);
}
