// Groups of files as documents, and the composite of their channels.

#include <gmock/gmock.h>

#include <format>
#include <ranges>
#include <sstream>

#include "app/io/channel_names.hpp"
#include "app/model/persistence/session_autosaver.hpp"
#include "app/model/sheet/batch_grid.hpp"
#include "tests/model/session_fixture.hpp"

namespace limen::gui {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class GroupingTest : public SessionTest {
 protected:
  GroupingTest() {
    create_directory(get_path("in"));
    for (const auto& [site, count] : {std::pair("A01_s1", 1), {"A01_s2", 2}, {"B01_s1", 4}}) {
      write_dots(std::format("{}_nuclei", site), count);
      write_dots(std::format("{}_foci", site), 10 * count);
    }
  }

  void write_dots(const std::string& name, int dot_count) const {
    std::ofstream file(get_path("in/" + name + ".pgm"));
    file << "P2 100 1 255\n";
    for (int i = 0; i < 50; ++i) file << (i < dot_count ? 200 : 0) << " 0\n";
  }

  void open_path(const std::string& name, bool restores_provenance = false) {
    session->loader.open_paths({get_path(name)}, restores_provenance);
    wait_until_idle();
  }

  void accept_offer() {
    ASSERT_NE(session->loader.get_group_offer(), nullptr);
    session->loader.accept_group_offer();
    wait_until_idle();
  }

  void open_groups() {
    open_path("in");
    accept_offer();
  }

  std::vector<std::string> list_names() const {
    return {std::from_range, session->documents.get_documents() | std::views::transform(&Document::get_name)};
  }
  std::vector<std::string> list_notices() const {
    return {std::from_range, session->notices.get_notices() | std::views::transform(&Notice::text)};
  }
  std::string read_text(const std::string& name) const {
    return (std::ostringstream() << std::ifstream(get_path(name)).rdbuf()).str();
  }
  std::vector<ExportJob> make_jobs() {
    return BatchGrid(session->documents, session->compute, session->scheduler).make_export_jobs();
  }
  void export_all() {
    session->saver.start_batch_export(make_export_request(make_jobs(), {"mask", "summary"}, get_path("out")));
    wait_until_idle();
  }
  void wait_for_autosave(SessionAutosaver& autosaver) {
    wait_until_idle([&] {
      if (Document* document = session->documents.get_current_document()) document->history.record_edits(*document);
      autosaver.save_changes();
      return !autosaver.is_busy();
    });
  }
};

TEST_F(GroupingTest, AcceptingTheOfferLeavesADocumentForEachGroup) {
  open_path("in");
  const GroupOffer& offer = *session->loader.get_group_offer();
  EXPECT_EQ(offer.pattern, "{well}_s{site}_{channel}");
  EXPECT_EQ(offer.image_count, 3);
  EXPECT_THAT(offer.channel_names, ElementsAre("nuclei", "foci"));
  accept_offer();
  EXPECT_THAT(list_names(), ElementsAre("A01_s1_*.pgm", "A01_s2_*.pgm", "B01_s1_*.pgm"));
  EXPECT_EQ(get_object_count(), 1);

  open_path("in/B01_s1_foci.pgm");
  EXPECT_EQ(get_document().get_name(), "B01_s1_*.pgm");
  EXPECT_EQ(session->loader.get_group_offer(), nullptr);
  session->loader.ungroup_documents();
  wait_until_idle();
  EXPECT_EQ(list_names().size(), 6);
}

TEST_F(GroupingTest, FilesThatDoNotFitTogetherGetNoOffer) {
  for (const char* site : {"A01_s1", "A01_s2", "B01_s1"})
    std::ofstream(get_path(std::format("in/{}_foci.pgm", site))) << "P2 1 1 255 0\n";
  open_path("in");
  EXPECT_EQ(session->loader.get_group_offer(), nullptr);
}

TEST_F(GroupingTest, AnInvalidPatternKeepsTheOfferAndAnEditedOneApplies) {
  open_path("in");
  session->loader.get_group_offer()->pattern = "{well";
  accept_offer();
  EXPECT_THAT(list_notices(), Contains(HasSubstr("a brace has no partner")));
  session->loader.get_group_offer()->pattern = "A01_s{t}_{channel}";
  accept_offer();
  EXPECT_THAT(list_names(), ElementsAre("B01_s1_foci.pgm", "B01_s1_nuclei.pgm", "A01_s*_*.pgm"));
  EXPECT_EQ(get_document().get_info().frame_count, 2);
}

TEST_F(GroupingTest, StepsTunedOnOneFileStayOnItsChannel) {
  open_path("in");
  set_steps({"threshold low=7"});
  ASSERT_EQ(get_document().get_name(), "A01_s1_foci.pgm");
  accept_offer();
  EXPECT_EQ(get_document().get_steps().get_enabled_steps(), parse_steps({"channel number=2", "threshold low=7"}));
  EXPECT_EQ(get_object_count(), 10);
}

TEST_F(GroupingTest, ExamplesOnALaterFileDoNotMoveToTheFirstPlane) {
  open_path("in");
  session->documents.select_document(3);
  ASSERT_EQ(get_document().get_name(), "A01_s2_nuclei.pgm");
  get_document().strokes = {{true, 0, 1}};
  set_steps({"threshold low=7"});
  session->loader.get_group_offer()->pattern = "A01_s{t}_{channel}";
  accept_offer();
  EXPECT_EQ(get_document().get_steps().get_enabled_steps(), parse_steps({"threshold low=7"}));
  EXPECT_THAT(get_document().strokes, IsEmpty());
}

TEST_F(GroupingTest, AGroupWithAMissingFileFailsAloneUntilTheFileIsOpened) {
  remove(get_path("in/A01_s2_nuclei.pgm"));
  open_groups();
  EXPECT_THAT(list_notices(), Contains(HasSubstr("well=A01, site=2: A01_s2_nuclei is missing")));
  EXPECT_TRUE(session->documents.get_documents()[1].is_unreadable);
  export_all();
  EXPECT_THAT(list_notices(), Contains(HasSubstr("Exported 2 of 3 images")));
  EXPECT_THAT(read_text("out/summary.csv"), HasSubstr("B01_s1_nuclei.pgm,1,B01,1,"));
  EXPECT_THAT(read_text("out/summary-by-well.csv"), AllOf(HasSubstr("\nA01,1,1,1,"), HasSubstr("\nB01,1,0,1,")));
  EXPECT_THAT(format_run_command(make_jobs()[1].evaluation), testing::StartsWith("# group well=A01, site=2"));

  write_dots("A01_s2_nuclei", 2);
  open_path("in/A01_s2_nuclei.pgm");
  accept_offer();
  EXPECT_THAT(list_names(), ElementsAre("A01_s1_*.pgm", "A01_s2_*.pgm", "B01_s1_*.pgm"));
  EXPECT_EQ(get_object_count(), 2);
}

TEST_F(GroupingTest, CommandsNameEveryFileAndThePattern) {
  open_groups();
  const std::string input = get_path("in");
  EXPECT_THAT(format_run_command(make_jobs(), {"summary"}),
              AllOf(HasSubstr(std::format("run {} --group '{{well}}_s{{site}}_{{channel}}' ", input)),
                    HasSubstr("--pooled-summary results/summary-by-well.csv --summary-by well")));
  EXPECT_THAT(format_run_command(make_jobs()[0].evaluation),
              HasSubstr(std::format("run {0}/A01_s1_nuclei.pgm {0}/A01_s1_foci.pgm --group", input)));
}

TEST_F(GroupingTest, SavedTablesHaveTheFieldsAndReplaceNoMember) {
  open_groups();
  const std::string member = read_text("in/A01_s1_foci.pgm");
  for (const char* name : {"objects.csv", "in/A01_s1_foci.pgm"})
    session->saver.start_save({get_save_kind("objects"), session->compute.make_request(get_document())},
                              get_path(name));
  wait_until_idle();
  EXPECT_THAT(read_text("objects.csv"), testing::StartsWith("file,plane,well,site,"));
  EXPECT_EQ(read_text("in/A01_s1_foci.pgm"), member);
}

TEST_F(GroupingTest, AnExportedMaskRestoresItsGroup) {
  open_groups();
  export_all();
  start_session();
  open_path("out/B01_s1_nuclei-mask.png", true);
  EXPECT_THAT(list_names(), ElementsAre("B01_s1_*.pgm"));
  EXPECT_EQ(get_object_count(), 4);
}

TEST_F(GroupingTest, AChangeOfAnyMemberReloadsTheGroup) {
  open_groups();
  set_steps({"channel number=2", "threshold low=7"});
  write_dots("A01_s1_foci", 33);
  wait_until_idle([&] { return get_preview() && get_object_count() == 33; });
  EXPECT_EQ(get_document().get_name(), "A01_s1_*.pgm");
}

TEST_F(GroupingTest, StoredWorkHoldsGroupsAndComposites) {
  remove(get_path("in/B01_s1_nuclei.pgm"));
  const Composite composite{{{0x123456, false}, {0xFF00FF, true, DisplayRange{3, 90.5}}}};
  {
    SessionAutosaver autosaver(*session, get_path("state"));
    open_groups();
    set_steps({"channel number=2", "threshold low=7"});
    wait_for_autosave(autosaver);
    get_document().composite = composite;
    wait_for_autosave(autosaver);
  }
  start_session();
  SessionAutosaver autosaver(*session, get_path("state"));
  open_path("in");
  wait_for_autosave(autosaver);
  EXPECT_FALSE(autosaver.get_offer()) << "a group's steps are not those of its first file";
  accept_offer();
  wait_for_autosave(autosaver);
  ASSERT_TRUE(autosaver.get_offer());
  autosaver.restore_offer();
  wait_for_autosave(autosaver);
  EXPECT_THAT(list_names(), ElementsAre("A01_s1_*.pgm", "A01_s2_*.pgm", "B01_s1_*.pgm"));
  EXPECT_EQ(get_object_count(), 10);
  EXPECT_EQ(get_document().composite, composite);
  session->documents.select_document(2);
  wait_until_idle();
  EXPECT_THAT(session->previews.get_preview()->error, HasSubstr("B01_s1_nuclei is missing"));
}

TEST_F(GroupingTest, TheCompositeIsNoEditAndPreparesOnlyVisibleChannels) {
  open_groups();
  EXPECT_EQ(get_preview()->composite_channels.size(), 2);
  const uint64_t result_key = get_preview()->final_result.cache_key;
  get_document().composite.channels[0].is_visible = false;
  wait_until_idle();
  EXPECT_THAT(get_preview()->composite_channels, ElementsAre(testing::Key(1)));
  EXPECT_EQ(get_preview()->final_result.cache_key, result_key);
  EXPECT_FALSE(get_document().composite.can_toggle_channel(1));
  get_document().history.record_edits(get_document());
  EXPECT_FALSE(get_document().is_edited());

  session->documents.share_composite();
  EXPECT_THAT(session->documents.get_documents()[2].composite.list_drawn_channels(), ElementsAre(1));
  EXPECT_FALSE(session->documents.can_share_composite());
}

TEST(Composites, ColoursComeFromTheFileOrTheNames) {
  const auto list_colours = [](std::vector<std::string> names, std::vector<int> file_colours = {},
                               bool is_rgb = false) {
    ImageInfo info;
    info.channel_names = std::move(names);
    info.channel_colours = std::move(file_colours);
    info.is_rgb = is_rgb;
    return std::vector(std::from_range,
                       make_default_composite(info).channels | std::views::transform(&ChannelDisplay::colour));
  };
  using namespace channel_colour;
  EXPECT_THAT(list_colours({"d0", "d1", "d2"}), ElementsAre(blue, green, red));
  EXPECT_THAT(list_colours({"LAMP1", "GFP", "Hoechst 33342"}), ElementsAre(red, green, blue));
  EXPECT_THAT(list_colours({"DAPI", "GFP"}, {cyan, yellow}), ElementsAre(cyan, yellow));
  EXPECT_THAT(list_colours({"DAPI", "GFP"}, {white, white}), ElementsAre(blue, green));
  EXPECT_THAT(list_colours({"gray"}), IsEmpty());
  EXPECT_THAT(list_colours({"red", "green", "blue"}, {}, true), IsEmpty());
}

}  // namespace
}  // namespace limen::gui
