#include "core/protocol/EventRing.h"

#include <gtest/gtest.h>
#include <unistd.h>

namespace irscope::protocol {
namespace {

TEST(EventRing, CarriesEventsThatAreLargerThanItIs) {
    EventRing reading;
    EventRing writing(dup(reading.descriptor()));
    ASSERT_TRUE(reading.isOpen() && writing.isOpen());

    std::vector<std::string> sent;
    std::string stream;
    for (const std::size_t size : {5U << 20, 11U << 20, 1U}) {
        std::string& text = sent.emplace_back(size, 'x');
        for (std::size_t at = 0; at < size; at += 1021)
            text[at] = static_cast<char>(at);
        appendFrame(stream, ModulePrinted{.text = text});
    }

    FrameReader frames;
    std::vector<std::string> received;
    for (std::string_view rest = stream; !rest.empty();) {
        rest.remove_prefix(writing.write(rest.substr(0, 3 << 20)));
        rest.remove_prefix(writing.write(rest));
        EXPECT_EQ(writing.write(rest), 0U) << "it must not overwrite what has not been read";
        reading.readInto(frames);
        while (const std::optional<Event> event = frames.next())
            received.push_back(std::get<ModulePrinted>(*event).text);
    }
    EXPECT_TRUE(received == sent);
}

} // namespace
} // namespace irscope::protocol
