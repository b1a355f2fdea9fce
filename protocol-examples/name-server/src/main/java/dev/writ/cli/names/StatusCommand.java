package dev.writ.cli.names;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.writ.names.NameClient;
import dev.writ.names.Names;
import dev.writ.names.protocol.MemberStatus;
import dev.writ.names.protocol.MemberStatus.Role;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Show each member of the registry. Fails if none leads.")
final class StatusCommand extends RegistryCommand {
  @Override
  int run(NameClient names) throws IOException {
    List<MemberStatus> members =
        names.status(
            (member, cause) ->
                err().println(Names.printable("writ: " + member + ": " + cause.getMessage())));
    if (json) {
      for (MemberStatus member : members) {
        new JsonLines(out()).line(fields -> fieldsOf(member, fields));
      }
    } else {
      printTable(members);
    }
    out().flush();
    return members.stream().anyMatch(member -> member.role() == Role.LEADER)
        ? 0
        : fail("no member leads");
  }

  private void printTable(List<MemberStatus> members) {
    TextTable table =
        new TextTable(out(), "MEMBER", "ROLE", "TERM", "REVISION", "NAMES", "LEASES", "WATCHERS");
    for (MemberStatus m : members) {
      if (m.role() == Role.UNREACHABLE) {
        table.row(m.member(), role(m));
      } else {
        table.row(m.member(), role(m), m.term(), m.revision(), m.names(), m.leases(), m.watchers());
      }
    }
    table.print();
  }

  private static void fieldsOf(MemberStatus member, JsonGenerator fields) throws IOException {
    fields.writeStringField("member", member.member());
    fields.writeStringField("role", role(member));
    if (member.role() != Role.UNREACHABLE) {
      fields.writeNumberField("term", member.term());
      fields.writeNumberField("revision", member.revision());
      fields.writeNumberField("names", member.names());
      fields.writeNumberField("leases", member.leases());
      fields.writeNumberField("watchers", member.watchers());
    }
  }

  private static String role(MemberStatus member) {
    return member.role().name().toLowerCase(Locale.ROOT);
  }
}
