// Where the name at a place in the view is defined, and where it is used.
#pragma once

#include "core/diff/DiffLayout.h"

namespace irscope {

class NameLinks {
public:
    struct Definition {
        int section;
        int row;
        Side side;
        Span span;
    };

    struct Use {
        Side column;
        int line;
        Span span; ///< of the recorded text
    };

    /// `offset` is a byte of the line, which may be any line of the view, or none.
    NameLinks(const DiffLayout& layout, Side column, int line, int offset);

    /// With its sigil; empty if there is none at that place.
    const std::string& name() const { return names_[side_]; }

    std::optional<Definition> definition() const;

    /// In both columns, each under the name that the value has there.
    std::vector<Use> uses() const;

private:
    const DiffLayout& layout_;
    int section_ = 0;
    Side side_ = After;
    std::array<std::string, 2> names_;
};

} // namespace irscope
