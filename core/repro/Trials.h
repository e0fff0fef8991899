// Compiles a run's job again with some passes left out, and says whether the symptom shows.
#pragma once

#include "core/repro/Bisection.h"
#include "core/support/ScratchFolder.h"

namespace irscope::repro {

enum class Verdict : std::uint8_t {
    Passes,
    Fails,      ///< the symptom shows
    Unfinished, ///< the compiler failed in some other way, which says nothing about the symptom
};

class Trials {
public:
    Trials(const Trace& run, const Symptom& symptom, std::stop_token stop)
        : run_(run), symptom_(symptom), stop_(std::move(stop)) {}

    Result<Verdict> run(const protocol::Omission& omission) const;

private:
    Result<Verdict> judge(const Trace& trial) const;
    Result<bool> showsSymptom(const Trace& trial) const;

    const Trace& run_;
    const Symptom& symptom_;
    std::stop_token stop_;
    ScratchFolder folder_;
};

} // namespace irscope::repro
