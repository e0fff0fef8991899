// An editor for one listing, which may hide some of its lines. Its callers speak of the listing's own lines.
#pragma once

#include "views/text/CodeView.h"

namespace irscope {

class ListingEditor : public CodeView {
    Q_OBJECT

public:
    explicit ListingEditor(const QString& name);

    void setListing(std::string_view listing, Syntax syntax, bool compact);

    /// Shades these lines and no others, and brings the first into sight if `scroll`.
    void setLinked(const std::vector<int>& lines, bool scroll);

    /// After the last comes the first.
    void pickNextSpill();

    int currentLine() const { return caret().line < std::ssize(origins_) ? origins_[caret().line] : 0; }

Q_SIGNALS:
    /// By mouse or keys.
    void linePicked(int line);

private:
    std::vector<int> origins_;
};

} // namespace irscope
