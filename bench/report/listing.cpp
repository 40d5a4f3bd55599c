#include "bench/report/listing.hpp"

#include <map>

namespace assay {
namespace {

void add_rows(Listing& listing, const ResultFile& file) {
  const auto key = [](const Row& row) { return row.backend + '\n' + work_key(row); };
  std::map<std::string, const Row*> tuned;
  for (const Row& row : file.rows) {
    if (row.impl == "tuned" && file.matrix.is_null()) tuned.emplace(key(row), &row);
  }
  for (const Row& row : file.rows) {
    ListedRow& listed = listing.rows.emplace_back(ListedRow{&file, &row});
    const auto base = tuned.find(key(row));
    if (row.impl != "tuned" && base != tuned.end())
      listed.against_tuned = speedup(row, *base->second);
  }
}

void add_matchups(Listing& listing) {
  std::vector<const Row*> rows;
  std::map<const Row*, ListedRow*> places;
  for (ListedRow& listed : listing.rows) places[rows.emplace_back(listed.row)] = &listed;
  listing.matchups = matchups(best_tuned(rows));
  for (const Matchup& matchup : listing.matchups) {
    if (matchup.cpu != nullptr && matchup.gpu != nullptr)
      places[matchup.gpu]->over_cpu = matchup.gain;
  }
}

}  // namespace

std::vector<std::string> gaps_in(const ResultFile& file) {
  std::vector<std::string> gaps = file.notes;
  std::erase_if(gaps, [](const std::string& note) { return !note.starts_with("skipped "); });
  if (file.unfinished) gaps.push_back(file.path.filename().string() + " is of an unfinished suite");
  return gaps;
}

std::vector<Listing> list_rows(std::span<const ResultFile> files) {
  std::vector<Listing> listings;
  std::map<std::tuple<std::string, std::string, std::string, bool>, size_t> places;
  for (const ResultFile& file : files) {
    const auto [place, fresh] = places.try_emplace(
        {file.machine.id, file.machine.describe(), file.commit, file.matrix.is_null()},
        listings.size());
    if (fresh) listings.emplace_back();
    listings[place->second].files.push_back(&file);
    add_rows(listings[place->second], file);
  }
  for (Listing& listing : listings) {
    if (listing.files[0]->matrix.is_null()) add_matchups(listing);
  }
  return listings;
}

}  // namespace assay
