package dev.writ.cli.names;

import dev.writ.names.NameClient;
import dev.writ.names.Names;
import dev.writ.names.protocol.MemberStatus;
import dev.writ.names.protocol.MemberStatus.Role;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import picocli.CommandLine.Command;

@Command(
    name = "status",
    description = "Show each member of the registry. Fails if none leads in time.")
final class StatusCommand extends RegistryCommand {
  private static final long PAUSE_MILLIS = 200;

  @Override
  int run(NameClient names) throws InterruptedException {
    long end = System.nanoTime() + timeout().toNanos();
    Map<String, Throwable> causes = new ConcurrentSkipListMap<>();
    List<MemberStatus> members = names.status(causes::put);
    while (anyAnswers(members) && !anyLeads(members) && System.nanoTime() - end < 0) {
      Thread.sleep(PAUSE_MILLIS);
      causes.clear();
      members = names.status(causes::put);
    }
    causes.forEach(
        (member, cause) ->
            err().println(Names.printable("writ: " + member + ": " + cause.getMessage())));
    if (json) {
      members.forEach(member -> new JsonLines(out()).line(fieldsOf(member)));
    } else {
      printTable(members);
    }
    out().flush();
    if (anyLeads(members)) {
      return 0;
    }
    return fail(anyAnswers(members) ? "no member leads" : "no member answers");
  }

  private static boolean anyAnswers(List<MemberStatus> members) {
    return members.stream().anyMatch(member -> member.role() != Role.UNREACHABLE);
  }

  private static boolean anyLeads(List<MemberStatus> members) {
    return members.stream().anyMatch(member -> member.role() == Role.LEADER);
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

  private static Map<String, Object> fieldsOf(MemberStatus member) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("member", member.member());
    fields.put("role", role(member));
    if (member.role() != Role.UNREACHABLE) {
      fields.put("term", member.term());
      fields.put("revision", member.revision());
      fields.put("names", member.names());
      fields.put("leases", member.leases());
      fields.put("watchers", member.watchers());
    }
    return fields;
  }

  private static String role(MemberStatus member) {
    return member.role().name().toLowerCase(Locale.ROOT);
  }
}
