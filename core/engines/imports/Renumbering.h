// Gives `!N` and `#N`, which each print numbers anew, numbers that last: one for each content.
#pragma once

#include "core/diff/Document.h"
#include "core/trace/Definitions.h"

#include <optional>
#include <unordered_set>

namespace irscope::importing {

class Renumbering {
public:
    /// The definitions of the print that comes next. False if they are those of the last.
    bool read(std::string definitions);

    /// Of what the text's references stand for.
    Hash meaningOf(std::string_view text);

    std::string translate(std::string_view text);

    /// For a print without definitions. References take their numbers from the same lines of an `earlier`
    /// version; others get numbers that stand for nothing yet.
    std::string translateLike(std::string_view text, std::string_view earlier);

    /// `text` is `stored` in the print that was read last, which tells what those numbers stand for.
    void resolve(std::string_view stored, std::string_view text);

    /// The lines that define the numbers handed out since the last call.
    std::string takeDefinitions();

private:
    struct Node {
        std::string_view body;
        std::optional<Hash> content;
        std::optional<std::uint32_t> number;
    };

    Hash contentOf(Reference reference, int depth);
    std::uint32_t numberOf(Reference reference);

    std::string text_;
    std::unordered_map<std::uint64_t, Node> nodes_;
    std::unordered_map<Hash, Hash> namesakes_; ///< how many distinct nodes of this print have each content
    std::unordered_map<Hash, std::uint32_t> numbers_;
    std::unordered_set<std::uint64_t> undefined_;
    std::vector<std::pair<Reference, std::string_view>> unwritten_;
    std::string written_;
    std::uint32_t next_ = 0;
};

} // namespace irscope::importing
