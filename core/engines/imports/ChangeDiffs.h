// Reads what `-print-changed=diff` and its kin print: whole bodies, with a sign before each line.
//
// Such a log has no signatures, attributes or globals. After a module pass it does not even name the
// functions, so each is known by its body, which is what some other dump left or was given.
#pragma once

#include "core/engines/imports/Printout.h"

#include <map>

namespace irscope::importing {

class ChangeDiffs {
public:
    /// Whether the text after a banner is in this style.
    static bool isDiff(std::string_view body);

    /// These take a log's dumps in order, before any is read. `function` is empty unless the banner names
    /// one.
    void addModule(const Printout& module);
    void addDiff(std::string_view body, const std::string& function);

    struct Change {
        Printout before; ///< only the functions that the log had not shown like this
        Printout after;
    };

    /// Of a body that was added.
    Change changeIn(std::string_view body) const;

private:
    struct Function {
        std::string name;
        std::string header;
    };

    struct Section {
        std::size_t function = 0;
        bool wasKnown = false;
        std::string_view text;
    };

    std::size_t identify(std::size_t before, const std::string& name, const std::vector<Section>& others);
    Printout::Piece pieceOf(std::size_t function, const std::string& body) const;

    std::vector<Function> functions_;
    std::vector<std::size_t> bodies_; ///< for each function, the hash of its latest body
    std::map<std::string, std::size_t> byName_;
    std::multimap<std::size_t, std::size_t> byBody_;
    std::map<const char*, std::vector<Section>> sections_; ///< by where the dump's body starts
};

} // namespace irscope::importing
