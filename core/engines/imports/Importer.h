// Turns a sequence of printouts into the events that a worker would have sent.
//
// A printout does not always come right after the pass that it tells about. So a step can wait for a
// function, and then gets the change that the function's next text shows. Steps are sent once none before
// them waits.
#pragma once

#include "core/engines/StepSender.h"
#include "core/engines/imports/Printout.h"
#include "core/engines/imports/Renumbering.h"

#include <deque>
#include <map>

namespace irscope::importing {

class Importer {
public:
    explicit Importer(const Listener& listener) : listener_(listener), sender_(listener) {}

    /// A place that has the same stage, name and occurrence as an earlier one is that one.
    void begin(protocol::PassDeclared pass, std::vector<std::string> functions = {}, std::string loop = {});

    /// These are about the step that was begun last.
    void showSource(std::string name, std::string text);
    void showResult(const Printout& printout, bool isKnownToHaveChanged = false);
    void awaitResult();
    void note(std::string_view line);
    void markFailed(const std::string& why, protocol::Status status = protocol::Status::Crashed);

    /// The state before the next step. What no step waits for becomes a step of its own.
    void showState(const Printout& printout, const std::string& stage);

    /// The parts that no printout has had yet become a step of their own, which is no pass. Returns whether
    /// there were any.
    bool showUnseen(Printout printout, const std::string& stage);

    /// The function that a loop's blocks are most like.
    std::string functionAround(const std::string& loop) const;

    Result<> flush(bool all = false);

private:
    using Key = std::pair<PartKind, std::string>;

    struct Version {
        std::string text;
        std::vector<std::uint32_t> ids;
        Hash printed = 0; ///< of the text as it was last printed
        Hash bare = 0;    ///< without its references
        Hash meaning = 0; ///< of those; 0 if it was printed without their definitions
    };

    struct Step {
        protocol::PassDeclared pass;
        protocol::StepStarted started;
        protocol::StepFinished finished;
    };

    struct Wait {
        std::size_t step = 0;
        std::string loop; ///< if set, the change is the step's only if this is still in the function
    };

    std::vector<protocol::Change> changesIn(const Printout& printout);
    std::optional<protocol::Change> changeIn(const Printout::Piece& piece, bool isWhole,
                                             bool hasNewDefinitions);
    void showLoop(const std::string& loop);
    std::optional<std::size_t> waiterFor(const protocol::Change& change);
    void endWaits(const Printout& printout);
    void give(std::size_t step, protocol::Change change);
    void insertInterlude(std::size_t at, const std::string& stage);
    std::size_t last() const { return sent_ + steps_.size() - 1; }

    const Listener& listener_;
    StepSender sender_;
    Renumbering numbers_;
    std::map<Key, Version> parts_;
    std::uint32_t lastId_ = 0;
    bool hasSeenOnlyParts_ = false; ///< since the last whole module

    std::deque<Step> steps_;
    std::size_t sent_ = 0;
    std::map<std::string, Wait> waits_; ///< by function; the empty name stands for the rest of the module
};

} // namespace irscope::importing
