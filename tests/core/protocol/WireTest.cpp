#include "core/protocol/Wire.h"
#include "core/protocol/Events.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace irscope::protocol {
namespace {

Event sampleStep(const std::string& text, std::uint64_t time) {
    return StepFinished{.status = Status::Skipped,
                        .nanoseconds = time,
                        .changes = {{.name = "f", .text = text, .layout = Layout{.lineIds = {0, 300}}}}};
}

TEST(Wire, HasTheDocumentedBytes) {
    const Layout layout{.lineIds = {0, 300}, .blocks = {{.firstLine = 1, .lineCount = 2, .successors = {0}}}};
    EXPECT_EQ(encode(layout), std::string("\x02\x00\xac\x02\x01\x01\x02\x01\x00", 9));
}

TEST(Wire, EventsSurviveAnyCuttingOfTheStream) {
    EXPECT_TRUE(rc::check([](const std::vector<std::string>& texts, std::uint64_t time) {
        std::string stream;
        for (const std::string& text : texts)
            appendFrame(stream, sampleStep(text, time));

        FrameReader reader;
        std::vector<std::string> received;
        for (std::size_t at = 0; at < stream.size();) {
            const std::size_t size = *rc::gen::inRange<std::size_t>(1, 40);
            reader.feed(std::string_view(stream).substr(at, size));
            at += size;
            while (const std::optional<Event> event = reader.next()) {
                RC_ASSERT(std::get<StepFinished>(*event).nanoseconds == time);
                received.push_back(std::get<StepFinished>(*event).changes.at(0).text);
            }
        }
        RC_ASSERT(received == texts);
    }));
}

TEST(Wire, RefusesWhatIsCutShortOrTooLong) {
    const std::string bytes = encode(sampleStep("text", 1'000'000));
    for (std::size_t size = 0; size < bytes.size(); ++size)
        EXPECT_FALSE(decode<Event>(bytes.substr(0, size))) << size;
    EXPECT_FALSE(decode<Event>(bytes + 'x'));
    EXPECT_FALSE(decode<Layout>("\xff\xff\xff\xff\x0f"));
}

TEST(Wire, ReportsADamagedFrame) {
    FrameReader reader;
    reader.feed(std::string("\x01\x00\x00\x00\x7f", 5));
    EXPECT_FALSE(reader.next());
    EXPECT_TRUE(reader.damaged());
}

} // namespace
} // namespace irscope::protocol
