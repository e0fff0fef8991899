// Whether a step brought a text into a part of the module that lacked it, or took the last of it out.
//
// A function's text includes the attribute groups and nodes that it names, and named metadata all that it
// leads to.
#pragma once

#include "core/breakpoints/Search.h"

#include <QRegularExpression>

#include <unordered_set>

namespace irscope {

class TextSearch {
public:
    static Result<TextSearch> in(const Trace& trace, const Breakpoint& breakpoint);

    /// Searches all texts of those steps on all cores, for a caller that is going to ask about each.
    void readAhead(Stretch stretch, const std::stop_token& stop);

    Result<std::vector<Hit>> operator()(int step);

private:
    struct Found {
        int line = kNone;
        QString text;
    };

    TextSearch(const Trace& trace, const Breakpoint& breakpoint);

    std::optional<Found> search(const std::string& text) const;
    bool isWanted(const Part& part) const;
    Result<std::optional<Found>> searchText(const std::string& text, const Change& version) const;
    Result<std::optional<Found>> searchVersion(const Change* version);
    Result<std::optional<Found>> searchDefinitions(std::string_view text, const Change& version) const;

    const Trace* trace_;
    Breakpoint breakpoint_;
    std::string literal_;
    QRegularExpression pattern_;
    bool inDefinitions_ = false;
    std::unordered_map<const Change*, std::optional<Found>> known_;
};

} // namespace irscope
