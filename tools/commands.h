// The subcommands. To add one, define its function in a file of its own, and name it in both lists here.
#pragma once

#include <vector>

#include "tools/command.h"
#include "tools/pages.h"

namespace collsim {

Command run_command();
Command compare_command();
Command explain_command();
Command replay_command();
Command verify_command();
Command synthesize_command();
Command tune_command();
Command export_command();
Command plan_command();
Command faults_command();
Command check_command();
Command calibrate_command();
Command topology_command();
Command list_command();

/// In the order of the help.
inline std::vector<Command> all_commands() {
  return with_pages({
      run_command(),         //
      compare_command(),     //
      explain_command(),     //
      replay_command(),      //
      verify_command(),      //
      synthesize_command(),  //
      tune_command(),        //
      export_command(),      //
      plan_command(),        //
      faults_command(),      //
      check_command(),       //
      calibrate_command(),   //
      topology_command(),    //
      list_command(),
  });
}

}  // namespace collsim
